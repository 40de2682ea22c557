#include "engine/base/error.h"
#include "engine/base/workers.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace tidemark {

TEST(Workers, tasksTakeTheirTurnsInOrder) {
    std::vector<std::size_t> turns;
    Workers(4).inOrder([&](std::size_t index, unsigned, const Workers::AwaitTurn& awaitTurn) {
        awaitTurn();
        turns.push_back(index);
        return index < 500;
    });
    EXPECT_GT(turns.size(), 500U);
    EXPECT_TRUE(std::ranges::is_sorted(turns));
}

TEST(Workers, aFailureReachesTheCallerAndReleasesThoseWhoWait) {
    const auto failAtFifty = [](std::size_t index, unsigned, const Workers::AwaitTurn&) {
        return index == 50 ? throw Error("failed") : true;
    };
    EXPECT_THROW(Workers(4).inOrder(failAtFifty), Error);
}

} // namespace tidemark
