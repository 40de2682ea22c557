#include "engine/analysis/tune/thresholds.h"

#include <algorithm>
#include <bit>

namespace tidemark {
namespace {

/// Rises with the duration: its length in bits, then its leading seven.
std::size_t thresholdBucket(Duration span) {
    const auto ms = static_cast<std::uint64_t>(span.count());
    const auto dropped = static_cast<std::size_t>(std::bit_width(ms >> 7U));
    return (dropped << 6U) + (ms >> dropped);
}

} // namespace

void Thresholds::add(Duration threshold) {
    const std::size_t bucket = thresholdBucket(threshold);
    if (bucket >= buckets_.size()) {
        buckets_.resize(bucket + 1);
    }
    buckets_[bucket].push_back(threshold);
}

std::uint64_t Thresholds::countAbove(Duration limit) const {
    const std::size_t first = thresholdBucket(limit);
    if (first >= buckets_.size()) {
        return 0;
    }
    std::uint64_t count = std::ranges::count_if(buckets_[first], [&](Duration each) { return each > limit; });
    for (std::size_t bucket = first + 1; bucket < buckets_.size(); ++bucket) {
        count += buckets_[bucket].size();
    }
    return count;
}

std::vector<Duration> Thresholds::valuesIfAtMost(std::size_t most) const {
    std::vector<Duration> values;
    if (countAbove(0ms) <= most) {
        for (const std::vector<Duration>& bucket : buckets_) {
            values.insert(values.end(), bucket.begin(), bucket.end());
        }
    }
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

} // namespace tidemark
