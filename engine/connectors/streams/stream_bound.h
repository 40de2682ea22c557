#pragma once

#include "engine/events/time_zone.h"

#include <string_view>

namespace tidemark {

/// Where in a stream reading begins or stops: the value of --from or --until.
struct StreamBound {
    enum class Kind { Unset, Start, End, Time };

    Kind kind = Kind::Unset;
    ArrivalTime time;

    /// Throws UsageError.
    [[nodiscard]] static StreamBound parse(std::string_view text, const TimeZone& zone);

    friend bool operator==(const StreamBound&, const StreamBound&) = default;
};

/// The time of day, which is what a live stream's timestamps count.
[[nodiscard]] ArrivalTime wallClock();

} // namespace tidemark
