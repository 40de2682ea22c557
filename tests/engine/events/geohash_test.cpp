#include "engine/events/geohash.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

namespace tidemark {

TEST(Geohash, spellsTheTextbookExample) {
    EXPECT_EQ(GeoCell::containing({57.64911, 10.40744}).geohash(), "u4pruyd");
    EXPECT_FALSE(geohashBox("a").has_value());
}

TEST(Geohash, pointsOnALineGoEastOrNorthAndThoseJustShortOfItDoNot) {
    EXPECT_TRUE(rc::check([] {
        const GeoPoint corner{*rc::gen::inRange(-60'000, 60'000) * GeoCell::side,
                              *rc::gen::inRange(-130'000, 130'000) * GeoCell::side};
        const GeoBox on = geohashBox(GeoCell::containing(corner).geohash()).value();
        const GeoPoint justShort{std::nextafter(corner.latitude, -90), std::nextafter(corner.longitude, -180)};
        const GeoBox before = geohashBox(GeoCell::containing(justShort).geohash()).value();
        RC_ASSERT(on.south == corner.latitude && on.west == corner.longitude);
        RC_ASSERT(before.north == corner.latitude && before.east == corner.longitude);
    }));
}

} // namespace tidemark
