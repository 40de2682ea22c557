#pragma once

#include "engine/events/time.h"

#include <vector>

namespace tidemark {

/// Positive durations, kept in buckets by size, so that millions can be counted exactly without sorting them.
class Thresholds {
public:
    void add(Duration threshold);

    [[nodiscard]] std::uint64_t countAbove(Duration limit) const;
    /// Each value once, ascending, if there are no more than `most` in all; otherwise none.
    [[nodiscard]] std::vector<Duration> valuesIfAtMost(std::size_t most) const;

private:
    std::vector<std::vector<Duration>> buckets_;
};

} // namespace tidemark
