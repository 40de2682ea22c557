#pragma once

#include "engine/events/geohash.h"

#include <span>
#include <string_view>

namespace tidemark {

/// A well-known place or neighbourhood in New York.
struct Landmark {
    std::string_view name;
    GeoPoint position;
};

/// The best known come first.
[[nodiscard]] std::span<const Landmark> landmarks();

/// The nearest landmark within a mile or so, or else the borough, or else nothing.
[[nodiscard]] std::string_view neighbourhoodOf(GeoPoint point);

} // namespace tidemark
