// A sample sort. One pass deals the times into buckets that fit the processor's cache, and each bucket is then sorted
// by radix. Sampled bounds, unlike leading bits, stay even when a few records lie decades from the rest.

#include "engine/events/sorting.h"

#include "engine/base/random.h"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace tidemark {
namespace {

struct TimeAndIndex {
    std::int64_t time;
    std::uint32_t index;
};

bool isInOrder(const TimeColumn& times) {
    for (std::size_t begin = 0; begin < times.size(); begin += TimeColumn::chunkSize) {
        if (!std::ranges::is_sorted(times.run(begin, times.size())) || (begin > 0 && times[begin] < times[begin - 1])) {
            return false;
        }
    }
    return true;
}

/// The least time of each bucket. Their number is a power of two.
std::vector<std::int64_t> bucketBounds(const TimeColumn& times) {
    constexpr std::size_t samplesPerBucket = 8;
    const std::size_t buckets = std::bit_floor(std::clamp<std::size_t>(times.size() / 8192, 1, 2048));
    const Draws draws(0, "sample");
    std::vector<std::int64_t> samples(buckets * samplesPerBucket);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = times[draws.below(i, static_cast<std::uint32_t>(times.size()))];
    }
    std::ranges::sort(samples);
    std::vector<std::int64_t> bounds(buckets);
    for (std::size_t i = 0; i < buckets; ++i) {
        bounds[i] = samples[i * samplesPerBucket];
    }
    return bounds;
}

std::uint16_t bucketOf(std::int64_t time, const std::vector<std::int64_t>& bounds) {
    std::size_t bucket = 0;
    for (std::size_t half = bounds.size() / 2; half > 0; half /= 2) {
        bucket += half * static_cast<std::size_t>(bounds[bucket + half] <= time);
    }
    return static_cast<std::uint16_t>(bucket);
}

void radixSort(std::vector<TimeAndIndex>& items, std::vector<TimeAndIndex>& spare) {
    constexpr unsigned digitBits = 11;
    const auto [least, most] = std::ranges::minmax(items, {}, &TimeAndIndex::time);
    const auto origin = static_cast<std::uint64_t>(least.time);
    const auto bits = static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(most.time) - origin));
    spare.resize(items.size());
    for (unsigned shift = 0; shift < bits; shift += digitBits) {
        const auto digit = [&](const TimeAndIndex& item) {
            return (static_cast<std::uint64_t>(item.time) - origin) >> shift & ((1U << digitBits) - 1);
        };
        std::array<std::uint32_t, 1U << digitBits> next{};
        for (const TimeAndIndex& item : items) {
            ++next[digit(item)];
        }
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (const TimeAndIndex& item : items) {
            spare[next[digit(item)]++] = item;
        }
        items.swap(spare);
    }
}

/// Fills `sorted` bucket by bucket, and returns where each bucket ends.
std::vector<std::uint32_t> dealIntoBuckets(const TimeColumn& times, SortedTimes& sorted, const Workers& workers) {
    constexpr std::size_t step = TimeColumn::chunkSize;
    constexpr std::size_t groupSize = 64;
    const std::vector<std::int64_t> bounds = bucketBounds(times);
    Column<std::uint16_t> buckets(times.size());
    std::vector<std::vector<std::uint32_t>> next((times.size() + step - 1) / step,
                                                 std::vector<std::uint32_t>(bounds.size()));
    workers.forRanges(times.size(), step, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t>& counts = next[begin / step];
        // Most inputs are nearly in order, so that a whole group of times often shares a bucket.
        for (std::size_t first = begin; first < end; first += groupSize) {
            const std::span<const std::int64_t> group = times.run(first, std::min(end, first + groupSize));
            const auto [least, most] = std::ranges::minmax(group);
            const std::uint16_t lowest = bucketOf(least, bounds);
            const bool isShared = lowest == bucketOf(most, bounds);
            for (std::size_t i = 0; i < group.size(); ++i) {
                ++counts[buckets.slot(first + i) = isShared ? lowest : bucketOf(group[i], bounds)];
            }
        }
    });
    std::uint32_t total = 0;
    for (std::size_t bucket = 0; bucket < bounds.size(); ++bucket) {
        for (std::vector<std::uint32_t>& counts : next) {
            total += std::exchange(counts[bucket], total);
        }
    }
    workers.forRanges(times.size(), step, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t>& places = next[begin / step];
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t place = places[buckets[i]]++;
            sorted.times.slot(place) = times[i];
            sorted.from.slot(place) = static_cast<std::uint32_t>(i);
        }
    });
    return next.back();
}

} // namespace

std::optional<SortedTimes> sortTimes(const TimeColumn& times, const Workers& workers) {
    if (isInOrder(times)) {
        return std::nullopt;
    }
    SortedTimes sorted{TimeColumn(times.size()), Column<std::uint32_t>(times.size())};
    const std::vector<std::uint32_t> ends = dealIntoBuckets(times, sorted, workers);
    std::vector<std::array<std::vector<TimeAndIndex>, 2>> scratch(workers.count());
    workers.forEach(ends.size(), [&](std::size_t bucket, unsigned worker) {
        const std::uint32_t begin = bucket == 0 ? 0 : ends[bucket - 1];
        if (begin == ends[bucket]) {
            return;
        }
        auto& [items, spare] = scratch[worker];
        items.resize(ends[bucket] - begin);
        for (std::size_t i = 0; i < items.size(); ++i) {
            items[i] = {sorted.times[begin + i], sorted.from[begin + i]};
        }
        radixSort(items, spare);
        for (std::size_t i = 0; i < items.size(); ++i) {
            sorted.times.slot(begin + i) = items[i].time;
            sorted.from.slot(begin + i) = items[i].index;
        }
    });
    return sorted;
}

} // namespace tidemark
