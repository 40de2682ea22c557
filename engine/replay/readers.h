#pragma once

#include "engine/replay/arrivals.h"

#include <algorithm>

namespace tidemark {

/// How many readers an input has: as set, or else as many as it has shards at the start.
[[nodiscard]] inline unsigned readerCount(const std::vector<Shard>& shards, unsigned input,
                                          const WatermarkSettings& watermarks) {
    const auto atStart = static_cast<unsigned>(
        std::ranges::count_if(shards, [&](const Shard& shard) { return shard.input == input && !shard.startsLate; }));
    return watermarks.readers.value_or(std::max(atStart, 1U));
}

} // namespace tidemark
