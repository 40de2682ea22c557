#pragma once

#include "engine/connectors/streams/stream.h"
#include "engine/ingest/bytes/spool.h"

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
    [[nodiscard]] OutgoingRecord at(std::size_t index) const;

private:
    struct Entry {
        EventTime time;
        RecordNumber number;
        std::uint64_t offset;
        std::uint32_t payloadBytes;
        std::int32_t keyBytes; ///< -1 for no key.
    };

    Spool bytes_{"the records to send"};
    std::deque<Entry> entries_;
};

} // namespace tidemark
