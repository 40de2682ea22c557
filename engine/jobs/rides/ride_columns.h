#pragma once

// The columns that loading gives the jobs without windows.

#include "engine/events/geohash.h"

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace tidemark {

namespace columns {

/// Text without a dictionary: a small number for each ride, or noKey where a filter drops the record.
inline constexpr std::string_view ride = "ride";
/// Byte: a RideRole.
inline constexpr std::string_view rideRole = "ride_role";
/// Spilled: the record's fields. See ride_details.h.
inline constexpr std::string_view rideDetails = "ride_details";
/// Time, ride-cleansing: a packed place. It is the ride's start, unless only its end lies outside the city.
inline constexpr std::string_view ridePlace = "ride_place";

} // namespace columns

inline constexpr GeoBox rideCity{40.5, 41.0, -74.05, -73.7};

/// Rounds a point to 32-bit floats, as Flink's exercise does.
[[nodiscard]] constexpr std::int64_t packPlace(GeoPoint point) {
    return std::bit_cast<std::int64_t>(
        std::array{static_cast<float>(point.latitude), static_cast<float>(point.longitude)});
}

[[nodiscard]] constexpr GeoPoint unpackPlace(std::int64_t packed) {
    const auto [latitude, longitude] = std::bit_cast<std::array<float, 2>>(packed);
    return {latitude, longitude};
}

} // namespace tidemark
