#pragma once

#include "engine/events/geohash.h"

#include <cstdint>
#include <span>

namespace tidemark {

/// A place or a street in New York where taxis are hailed. The weights are invented.
struct HotSpot {
    enum class Kind { Homes, Offices, Nightlife, Theatres, Station, Airport, Avenue };

    Kind kind;
    double weight;
    double spreadMetres;
    GeoPoint from;
    GeoPoint to = from;
};

[[nodiscard]] std::span<const HotSpot> hotSpots();

/// An hour on New York's wall clock.
struct CityHour {
    int hour = 0;
    bool weekend = false;
    bool nightOut = false; ///< From Friday noon to Sunday noon.

    [[nodiscard]] static CityHour at(std::int64_t seconds);

    /// How many trips there are, against other hours.
    [[nodiscard]] double demand() const;
    /// How many times longer a trip takes than on empty streets.
    [[nodiscard]] double congestion() const;
    /// The share of trips that go to an airport.
    [[nodiscard]] double airportShare() const;
    /// What a spot's weight is multiplied by.
    [[nodiscard]] double appeal(HotSpot::Kind kind) const;
};

} // namespace tidemark
