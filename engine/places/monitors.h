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

/// Reads a table with `monitor_id` and any of `name`, `road_id`, `speed_limit`, and `latitude` and `longitude`, or the
/// NYC DOT speed feed with its `linkPoints`. A limit of 0 is no limit. Throws Error.
[[nodiscard]] Monitors readMonitors(const std::string& path, const std::string& encoding = {});

} // namespace tidemark
