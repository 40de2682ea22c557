#pragma once

// GeoJSON geometry objects, as RFC 7946 has them.

#include "engine/places/outline.h"

#include <string>
#include <vector>

namespace tidemark {

/// A Polygon or a MultiPolygon, with outer rings anticlockwise and holes clockwise.
[[nodiscard]] std::string areaGeometry(const std::vector<Polygon>& polygons);
/// A Point or a LineString.
[[nodiscard]] std::string pathGeometry(const std::vector<GeoPoint>& path);

/// The version of the file of remembered zones, which is GeoJSON with one member more.
inline constexpr int zonesFormat = 1;

} // namespace tidemark
