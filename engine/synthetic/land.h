#pragma once

#include "engine/events/geohash.h"

#include <vector>

namespace tidemark {

/// Tells quickly where a taxi can stop: in a borough, a few steps from the water, and not in Central Park.
class Land {
public:
    Land();

    [[nodiscard]] bool contains(GeoPoint point) const;

private:
    [[nodiscard]] bool rowContains(std::size_t row, double longitude) const;

    /// For closely spaced parallels, the longitudes at which land begins and ends, from west to east.
    std::vector<std::vector<double>> crossings_;
};

} // namespace tidemark
