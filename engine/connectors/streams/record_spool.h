#pragma once

#include "engine/connectors/streams/stream.h"

#include <cstdio>
#include <deque>

namespace tidemark {

/// Sorts records by event time, ties as they were added. Their bytes wait in a nameless temporary file, so a record
/// costs 32 bytes of memory.
class RecordSpool {
public:
    RecordSpool();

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

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::deque<Entry> entries_;
    std::uint64_t bytes_ = 0;
};

} // namespace tidemark
