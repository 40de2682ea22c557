#include "engine/base/error.h"
#include "engine/events/time.h"
#include "engine/events/time_zone.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tidemark {

TEST(Durations, readEveryUnitAndTheirSums) {
    EXPECT_EQ(parseDuration("250ms"), 250ms);
    EXPECT_EQ(parseDuration("1.5m"), 90s);
    EXPECT_EQ(parseDuration("1h 30min"), 90min);
    EXPECT_EQ(parseDuration("-1d"), -24h);
    EXPECT_EQ(parseDuration("0"), 0ms);
}

TEST(Durations, refuseWhatHasNoExactMeaning) {
    for (const char* text : {"", "5", "ms", "0.5ms", "1x", "1h-5m", "nans", "99999999999999999999d"}) {
        EXPECT_EQ(parseDuration(text), std::nullopt) << text;
    }
}

TEST(Durations, readBackWhatIsWritten) {
    EXPECT_TRUE(rc::check([](std::int32_t count, bool seconds) {
        const Duration span(std::int64_t{count} * (seconds ? 1000 : 1));
        RC_ASSERT(parseDuration(formatDuration(span)) == std::optional(span));
    }));
}

TEST(TimeZones, repeatedHourTakesItsFirstOccurrence) {
    const TimeZone newYork("America/New_York");
    EXPECT_EQ(newYork.parse("2010-11-07 01:30"), TimeZone().parse("2010-11-07T05:30:00Z"));
    EXPECT_EQ(newYork.parse("2010-11-07 02:00"), TimeZone().parse("2010-11-07 07:00"));
}

TEST(TimeZones, skippedHourKeepsTheEarlierOffset) {
    EXPECT_EQ(TimeZone("America/New_York").parse("2010-03-14 02:30"), TimeZone().parse("2010-03-14 07:30"));
}

TEST(TimeZones, summerTimeGoesOnAfter2037) {
    EXPECT_EQ(TimeZone("America/New_York").parse("2041-08-17 12:00"), TimeZone().parse("2041-08-17 16:00"));
}

TEST(TimeZones, writeTimesForPeople) {
    EXPECT_EQ(TimeZone().describe(1'262'394'007'000), "Sat 2 Jan 2010 01:00:07");
    EXPECT_EQ(TimeZone().format(-1), "1969-12-31 23:59:59.999");
    EXPECT_THROW(TimeZone("Mars/Olympus"), UsageError);
}

} // namespace tidemark
