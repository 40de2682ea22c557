#pragma once

#include "engine/connectors/streams/stream.h"
#include "engine/ingest/bytes/spool.h"

#include <algorithm>
#include <deque>

namespace tidemark {

/// Sorts records by event time, ties as they were added. Their bytes wait in a nameless temporary file, so a record
/// costs 32 bytes of memory.
class RecordSpool {
public:
    void add(const OutgoingRecord& record);
    /// Returns whether the order has changed. Nothing may be added afterwards.
    bool sort();

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] OutgoingRecord at(std::size_t index);

private:
    struct Entry {
        EventTime time;
        RecordNumber number;
        std::uint64_t offset;
        std::uint32_t payloadBytes;
        std::int32_t keyBytes; ///< -1 for no key.

        [[nodiscard]] std::uint64_t end() const { return offset + payloadBytes + std::max(keyBytes, 0); }
    };

    /// Reads a record's bytes, and in the same call those of the next records while they lie close behind it.
    void hold(std::size_t index);

    Spool bytes_{"the records to send"};
    std::deque<Entry> entries_;
    std::string held_;
    std::uint64_t heldFrom_ = 0;
};

} // namespace tidemark
