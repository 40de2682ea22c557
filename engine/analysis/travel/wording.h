#pragma once

// How stepping, the sandbox and the inspector name things.

#include "engine/jobs/run.h"

#include <string>

namespace tidemark {

/// Writes times without their date while they fall on one day.
class BriefTimes {
public:
    BriefTimes(const TimeZone& zone, ArrivalTime today);

    /// "12:00:05", or "2024-01-02 12:00:05" on another day.
    [[nodiscard]] std::string operator()(std::int64_t ms) const;
    [[nodiscard]] std::string operator()(Watermark watermark) const;
    /// "12:00:00–12:00:10"
    [[nodiscard]] std::string operator()(const Window& window) const;

private:
    TimeZone zone_;
    std::string today_;
};

/// An arrival's key or ride id as results show it. Empty if it has none.
[[nodiscard]] std::string keyTextOf(const Run& run, Position position);

} // namespace tidemark
