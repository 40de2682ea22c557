#include "engine/places/outline.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

/// Twice the signed area of the triangle between a ring's first point and its edge that ends at `index`.
double wedge(const Ring& ring, std::size_t index) {
    const GeoPoint origin = ring.front();
    return (ring[index - 1].longitude - origin.longitude) * (ring[index].latitude - origin.latitude) -
           (ring[index].longitude - origin.longitude) * (ring[index - 1].latitude - origin.latitude);
}

} // namespace

GeoBox Outline::bounds() const {
    GeoBox box = emptyBox;
    for (const Polygon& polygon : polygons) {
        for (const GeoPoint point : polygon.front()) {
            box = including(box, point);
        }
    }
    return box;
}

bool Outline::contains(GeoPoint point) const {
    return std::ranges::any_of(polygons, [&](const Polygon& polygon) {
        return std::ranges::count_if(polygon, [&](const Ring& ring) { return encloses(ring, point); }) % 2 == 1;
    });
}

GeoPoint Outline::centre() const {
    const Ring& ring = std::ranges::max_element(polygons, {}, [](const Polygon& polygon) {
                           return std::abs(signedArea(polygon.front()));
                       })->front();
    const double area = signedArea(ring);
    if (area == 0) {
        return ring.front();
    }
    GeoPoint sum;
    for (std::size_t index = 1; index < ring.size(); ++index) {
        const double share = wedge(ring, index) / (6 * area);
        sum.latitude += share * (ring.front().latitude + ring[index - 1].latitude + ring[index].latitude);
        sum.longitude += share * (ring.front().longitude + ring[index - 1].longitude + ring[index].longitude);
    }
    return sum;
}

double signedArea(const Ring& ring) {
    double sum = 0;
    for (std::size_t index = 1; index < ring.size(); ++index) {
        sum += wedge(ring, index);
    }
    return sum / 2;
}

bool encloses(const Ring& ring, GeoPoint point) {
    bool inside = false;
    for (std::size_t index = 1; index < ring.size(); ++index) {
        const GeoPoint from = ring[index - 1];
        const GeoPoint to = ring[index];
        if ((from.latitude > point.latitude) != (to.latitude > point.latitude) &&
            point.longitude < longitudeAt(point.latitude, from, to)) {
            inside = !inside;
        }
    }
    return inside;
}

double longitudeAt(double latitude, GeoPoint from, GeoPoint to) {
    return std::lerp(from.longitude, to.longitude, (latitude - from.latitude) / (to.latitude - from.latitude));
}

Ring ringAround(const GeoBox& box) {
    return {{box.south, box.west},
            {box.south, box.east},
            {box.north, box.east},
            {box.north, box.west},
            {box.south, box.west}};
}

GeoBox including(const GeoBox& box, GeoPoint point) {
    return {std::min(box.south, point.latitude), std::max(box.north, point.latitude),
            std::min(box.west, point.longitude), std::max(box.east, point.longitude)};
}

} // namespace tidemark
