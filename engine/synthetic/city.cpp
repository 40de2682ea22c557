#include "engine/synthetic/city.h"

#include <array>
#include <cmath>

namespace tidemark {
namespace {

constexpr double metresPerDegreeNorth = 111'050;
constexpr double metresPerDegreeEast = 84'450; // At New York's latitude.
constexpr double roadPerStraightLine = 1.3;

Shares pickupShares(CityHour hour) {
    Shares shares;
    for (const HotSpot& spot : hotSpots()) {
        shares.add(spot.weight * hour.appeal(spot.kind));
    }
    return shares;
}

Shares dropoffShares(double airportShare) {
    std::array<double, 2> totals{};
    for (const HotSpot& spot : hotSpots()) {
        totals[spot.kind == HotSpot::Kind::Airport] += spot.weight;
    }
    Shares shares;
    for (const HotSpot& spot : hotSpots()) {
        const bool isAirport = spot.kind == HotSpot::Kind::Airport;
        shares.add(spot.weight / totals[isAirport] * (isAirport ? airportShare : 1 - airportShare));
    }
    return shares;
}

double kilometresByRoad(GeoPoint from, GeoPoint to) {
    const double north = (to.latitude - from.latitude) * metresPerDegreeNorth;
    const double east = (to.longitude - from.longitude) * metresPerDegreeEast;
    return 0.3 + roadPerStraightLine * std::sqrt(north * north + east * east) / 1000;
}

} // namespace

City::City(std::int64_t start, int hours) : start_(start) {
    for (std::int64_t index = 0; index < hours; ++index) {
        const CityHour hour = CityHour::at(start + index * 3600);
        demand_.add(hour.demand());
        hours_.push_back({pickupShares(hour), dropoffShares(hour.airportShare()), hour.congestion()});
    }
}

std::int64_t City::timeAt(double fraction) const {
    return start_ + static_cast<std::int64_t>(demand_.positionAt(fraction) * 3600);
}

SyntheticTrip City::tripAt(std::int64_t time, Dice& dice) const {
    const Hour& hour = hours_[(time - start_) / 3600];
    SyntheticTrip trip;
    trip.pickup = placeAmong(hour.pickups, dice);
    trip.dropoff = placeAmong(hour.dropoffs, dice);

    const double kilometres = kilometresByRoad(trip.pickup, trip.dropoff);
    const double kilometresPerHour = 17 + 1.9 * std::min(kilometres, 20.0); // Long trips take the highways.
    const double luck = 1 + 0.14 * dice.bell();
    trip.miles = kilometres / 1.609;
    trip.seconds = 30 + static_cast<std::int64_t>(3600 * kilometres / kilometresPerHour * hour.congestion * luck);
    trip.passengers = dice.chance(0.68) ? 1 : 2 + dice.below(4);
    trip.fare = 250 + 40 * static_cast<std::int64_t>(trip.miles * 5) + 10 * (trip.seconds / 60);
    trip.paidByCard = dice.chance(0.55);
    trip.tip = trip.paidByCard ? trip.fare * (10 + dice.below(16)) / 100 : 0;
    trip.tolls = kilometres > 12 && dice.chance(0.6) ? 457 : 0;
    return trip;
}

GeoPoint City::placeAmong(const Shares& spots, Dice& dice) const {
    const HotSpot& spot = hotSpots()[spots.choiceAt(dice.unit())];
    while (true) {
        const double along = dice.unit();
        const GeoPoint point{spot.from.latitude + along * (spot.to.latitude - spot.from.latitude) +
                                 dice.bell() * spot.spreadMetres / metresPerDegreeNorth,
                             spot.from.longitude + along * (spot.to.longitude - spot.from.longitude) +
                                 dice.bell() * spot.spreadMetres / metresPerDegreeEast};
        if (land_.contains(point)) {
            return point;
        }
    }
}

} // namespace tidemark
