#pragma once

#include "engine/events/geohash.h"

#include <string>
#include <vector>

namespace tidemark {

/// Its last point repeats its first.
using Ring = std::vector<GeoPoint>;
/// An outer ring, then its holes.
using Polygon = std::vector<Ring>;

/// A named area on the map, in one piece or several.
struct Outline {
    std::string name;
    std::vector<Polygon> polygons;

    [[nodiscard]] GeoBox bounds() const;
    [[nodiscard]] bool contains(GeoPoint point) const;
    /// The centre of gravity of the largest piece.
    [[nodiscard]] GeoPoint centre() const;
};

/// In square degrees; positive if the ring runs anticlockwise.
[[nodiscard]] double signedArea(const Ring& ring);
[[nodiscard]] bool encloses(const Ring& ring, GeoPoint point);
/// The longitude at which the line through two points of different latitudes meets a parallel.
[[nodiscard]] double longitudeAt(double latitude, GeoPoint from, GeoPoint to);
/// Anticlockwise.
[[nodiscard]] Ring ringAround(const GeoBox& box);

inline constexpr GeoBox globe{-90, 90, -180, 180};
/// A box that holds nothing, and that including() grows.
inline constexpr GeoBox emptyBox{90, -90, 180, -180};
[[nodiscard]] GeoBox including(const GeoBox& box, GeoPoint point);

} // namespace tidemark
