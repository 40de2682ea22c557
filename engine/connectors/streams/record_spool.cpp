#include "engine/connectors/streams/record_spool.h"

#include <algorithm>

namespace tidemark {

void RecordSpool::add(const OutgoingRecord& record) {
    entries_.push_back({record.time, record.number, bytes_.size(), static_cast<std::uint32_t>(record.payload.size()),
                        record.key ? static_cast<std::int32_t>(record.key->size()) : -1});
    bytes_.append(record.payload + record.key.value_or(""));
}

bool RecordSpool::sort() {
    const bool isSorted = std::ranges::is_sorted(entries_, {}, &Entry::time);
    if (!isSorted) {
        std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.time, entry.offset); });
    }
    return !isSorted;
}

OutgoingRecord RecordSpool::at(std::size_t index) const {
    const Entry& entry = entries_.at(index);
    std::string bytes(entry.payloadBytes + std::max(entry.keyBytes, 0), '\0');
    bytes_.read(entry.offset, bytes);
    OutgoingRecord record{entry.number, entry.time};
    if (entry.keyBytes >= 0) {
        record.key = bytes.substr(entry.payloadBytes);
        bytes.resize(entry.payloadBytes);
    }
    record.payload = std::move(bytes);
    return record;
}

} // namespace tidemark
