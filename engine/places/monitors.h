#pragma once

#include "engine/events/geohash.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

/// What a monitors file says about one traffic camera or sensor.
struct Monitor {
    std::string name;
    std::string road;
    std::optional<double> speedLimit;
    /// Its position, or the stretch of road that it covers. Empty if unknown.
    std::vector<GeoPoint> path;
};

/// By monitor_id.
using Monitors = std::map<std::string, Monitor, std::less<>>;

} // namespace tidemark
