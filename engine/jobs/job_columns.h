#pragma once

// The columns that loading gives each window job, besides those that EventTable names, and the places in New York that
// decide them.

#include "engine/events/geohash.h"

#include <string>
#include <string_view>

namespace tidemark {

namespace columns {

/// Text, each distinct value once: the pickup cell or zone, the monitor, the driver, or the --key fields ("" without
/// any). noKey where a filter drops the record.
inline constexpr std::string_view key = "key";
/// Text, taxi: the 6-character pickup cell or the zone, keyPartSeparator, then "JFK" or "LGA". noKey unless the trip is
/// kept, ends at an airport and has a duration.
inline constexpr std::string_view airportKey = "airport_key";
/// Number, taxi: an airport trip's whole minutes.
inline constexpr std::string_view minutes = "minutes";
/// Number, cameras.
inline constexpr std::string_view speed = "speed";
/// Number, hourly-tips: whole cents, which doubles add exactly.
inline constexpr std::string_view tipCents = "tip_cents";

/// Number, events: a field that --agg names.
[[nodiscard]] inline std::string valueOf(std::string_view field) {
    return "value:" + std::string(field);
}

} // namespace columns

inline constexpr GeoBox taxiCity{40.560, 40.878, -74.054, -73.722};
inline constexpr GeoBox jfkAirport{40.632, 40.654, -73.800, -73.761};
inline constexpr GeoBox lgaAirport{40.766, 40.778, -73.881, -73.859};
inline constexpr int jfkZone = 132;
inline constexpr int lgaZone = 138;

} // namespace tidemark
