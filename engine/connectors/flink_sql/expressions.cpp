#include "engine/connectors/flink_sql/expressions.h"

#include "engine/base/error.h"
#include "engine/connectors/export/sql_text.h"

#include <algorithm>
#include <array>

namespace tidemark::sql {
namespace {

/// CONVERT_TZ takes text, in whole seconds.
std::string convertZone(const std::string& time, const std::string& from, const std::string& to) {
    return fmt::format("CAST(CONVERT_TZ(DATE_FORMAT({0}, 'yyyy-MM-dd HH:mm:ss'), {1}, {2}) || DATE_FORMAT({0}, '.SSS') "
                       "AS TIMESTAMP(3))",
                       time, literal(from), literal(to));
}

} // namespace

std::string literal(std::string_view text) {
    const auto isControl = [](unsigned char letter) { return letter < ' '; };
    if (std::ranges::none_of(text, isControl)) {
        return sqlText(text);
    }
    std::string escaped;
    for (const char letter : text) {
        escaped += isControl(letter) || letter == '\\' ? fmt::format("\\{:04X}", int{letter}) : std::string(1, letter);
    }
    return "U&" + sqlText(escaped);
}

std::string doubleLiteral(double number) {
    const std::string text = fmt::format("{}", number);
    return text.find('e') == std::string::npos ? text + "e0" : text;
}

std::string timeLiteral(std::int64_t ms) {
    return fmt::format("TIMESTAMP '{}'", TimeZone().format(ms));
}

std::string interval(Duration span) {
    constexpr Duration longest = 24h * 1000 - 1ms;
    const std::string_view sign = span < 0ms ? "-" : "";
    span = std::chrono::abs(span);
    if (span > longest) {
        throw UsageError("{} is longer than any interval of Flink SQL.", describeDuration(span));
    }
    constexpr std::array<std::pair<Duration, std::string_view>, 4> units{
        {{1s, "SECOND"}, {1min, "MINUTE"}, {1h, "HOUR"}, {24h, "DAY"}}};
    for (auto unit = units.rbegin(); unit != units.rend(); ++unit) {
        if (span % unit->first == 0ms && span / unit->first < 100) { // More digits need a precision.
            return fmt::format("INTERVAL '{}{}' {}", sign, span / unit->first, unit->second);
        }
    }
    if (span < 100s) {
        return fmt::format("INTERVAL '{}{}.{:03}' SECOND", sign, span / 1s, span % 1s / 1ms);
    }
    return fmt::format("INTERVAL '{}{} {:02}:{:02}:{:02}.{:03}' DAY(3) TO SECOND(3)", sign, span / 24h, span % 24h / 1h,
                       span % 1h / 1min, span % 1min / 1s, span % 1s / 1ms);
}

std::string optionDuration(Duration span) {
    return fmt::format("{} ms", span.count());
}

std::string millisOf(const std::string& time) {
    return fmt::format("(EXTRACT(EPOCH FROM {0}) * 1000 + EXTRACT(MILLISECOND FROM {0}))", time);
}

std::string timeOfMillis(const std::string& millis) {
    return fmt::format("CAST(TO_TIMESTAMP_LTZ({}, 3) AS TIMESTAMP(3))", millis);
}

std::string toLocal(const std::string& time, const TimeZone& zone) {
    return zone.isUtc() ? time : convertZone(time, "UTC", zone.name());
}

std::string toUtc(const std::string& localTime, const TimeZone& zone) {
    if (zone.isUtc()) {
        return localTime;
    }
    // CONVERT_TZ takes a repeated hour's second occurrence. Coming from the hour before gives the first.
    return fmt::format("LEAST({}, {} + INTERVAL '1' HOUR)", convertZone(localTime, zone.name(), "UTC"),
                       convertZone(localTime + " - INTERVAL '1' HOUR", zone.name(), "UTC"));
}

std::string meansMissing(const std::string& text) {
    return fmt::format(R"((LOWER({}) IN ('', '-', '\n', '#n/a', 'n/a', 'na', 'nan', 'nat', 'none', 'null')))", text);
}

std::string inBox(const GeoBox& box, const std::string& latitude, const std::string& longitude) {
    return fmt::format("{} BETWEEN {} AND {} AND {} BETWEEN {} AND {}", latitude, doubleLiteral(box.south),
                       doubleLiteral(box.north), longitude, doubleLiteral(box.west), doubleLiteral(box.east));
}

} // namespace tidemark::sql
