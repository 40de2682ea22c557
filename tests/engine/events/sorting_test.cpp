#include "engine/base/random.h"
#include "engine/events/sorting.h"
#include "engine/events/time.h"

#include <gtest/gtest.h>

namespace tidemark {

TEST(Sorting, equalsAStableSortAcrossChunksWithTiesAndOutliers) {
    const Draws draws(1, "times");
    for (const std::size_t size : {2, 100, 20'000, 600'000}) {
        std::vector<std::int64_t> times(size);
        for (std::size_t i = 0; i < size; ++i) {
            times[i] = i % 1000 == 0 ? largestMillis - static_cast<std::int64_t>(i)
                                     : std::int64_t{draws.below(i, 50'000)} - 25'000;
        }
        TimeColumn column;
        column.append(times);
        const SortedTimes sorted = sortTimes(column, Workers(3)).value();
        std::vector<bool> seen(size);
        for (std::size_t i = 0; i < size; ++i) {
            const bool follows = i == 0 || std::pair(sorted.times[i - 1], sorted.from[i - 1]) <
                                               std::pair(sorted.times[i], sorted.from[i]);
            ASSERT_TRUE(follows && sorted.times[i] == times[sorted.from[i]] && !seen[sorted.from[i]]) << i;
            seen[sorted.from[i]] = true;
        }
    }
}

} // namespace tidemark
