#include "engine/connectors/streams/replay_pacer.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tidemark {
namespace {

std::vector<std::int64_t> dueMillis(double speedup, const std::vector<Duration>& times) {
    ReplayPacer pacer(speedup, 10min);
    std::vector<std::int64_t> due;
    for (const Duration time : times) {
        due.push_back(pacer.dueAfter(EventTime{} + time).count());
    }
    return due;
}

TEST(ReplayPacer, dividesTheNewestEventTimeByTheSpeedupWithoutDrift) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint16_t>& times) {
        const int speedup = *rc::gen::inRange(1, 5000);
        ReplayPacer pacer(speedup, 10min);
        RC_ASSERT(pacer.dueAfter({0}) == 0ms);
        std::int64_t newest = 0;
        for (const std::int64_t time : times) {
            newest = std::max(newest, time);
            RC_ASSERT(std::abs(pacer.dueAfter({time}).count() * speedup - newest) <= speedup);
        }
    }));
}

TEST(ReplayPacer, skipsAGapOfYears) {
    EXPECT_EQ(dueMillis(10, {0s, 1s, 90'000h, 90'000h + 2s}), (std::vector<std::int64_t>{0, 100, 100, 300}));
}

TEST(ReplayPacer, keepsItsPaceAfterStraysInFileOrder) {
    EXPECT_EQ(dueMillis(10, {0s, 90'000h, 1s, -90'000h, 2s}), (std::vector<std::int64_t>{0, 0, 100, 100, 200}));
}

} // namespace
} // namespace tidemark
