#pragma once

// Pieces of Flink SQL. A time is a TIMESTAMP(3) on the UTC clock, unless a name says otherwise.

#include "engine/events/geohash.h"
#include "engine/events/time_zone.h"

#include <string>
#include <string_view>

namespace tidemark::sql {

/// On one line, whatever the text holds: clients cut scripts into statements and comments line by line.
[[nodiscard]] std::string literal(std::string_view text);
[[nodiscard]] std::string doubleLiteral(double number);
[[nodiscard]] std::string timeLiteral(std::int64_t ms);
[[nodiscard]] std::string interval(Duration span);
/// As the value of an option.
[[nodiscard]] std::string optionDuration(Duration span);

[[nodiscard]] std::string millisOf(const std::string& time);
[[nodiscard]] std::string timeOfMillis(const std::string& millis);
[[nodiscard]] std::string toLocal(const std::string& time, const TimeZone& zone);
[[nodiscard]] std::string toUtc(const std::string& localTime, const TimeZone& zone);

/// Whether a text that is not NULL spells an absent value.
[[nodiscard]] std::string meansMissing(const std::string& text);
[[nodiscard]] std::string inBox(const GeoBox& box, const std::string& latitude, const std::string& longitude);

} // namespace tidemark::sql
