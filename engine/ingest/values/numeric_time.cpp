#include "engine/ingest/values/numeric_time.h"

#include "engine/ingest/values/numbers.h"
#include "engine/ingest/values/texts.h"
#include "engine/ingest/values/written_time.h"

#include <algorithm>
#include <vector>

namespace tidemark {
namespace {

constexpr double spreadsheetEpochDay = 25'569;

template <class Predicate>
bool holdsForMost(std::span<const std::string_view> values, Predicate predicate) {
    return 2 * std::ranges::count_if(values, predicate) > std::ssize(values);
}

} // namespace

TimeUnit unitByMagnitude(double value) {
    value = std::abs(value);
    return value < 1e11   ? TimeUnit::Seconds
           : value < 1e14 ? TimeUnit::Millis
           : value < 1e17 ? TimeUnit::Micros
                          : TimeUnit::Nanos;
}

std::optional<double> typicalMagnitude(std::span<const std::string_view> values) {
    std::vector<double> magnitudes;
    for (const std::string_view text : values) {
        if (const double value = readNumberEitherWay(text).value_or(0); value != 0) {
            magnitudes.push_back(std::abs(value));
        }
    }
    std::ranges::sort(magnitudes);
    return magnitudes.empty() ? std::nullopt : std::optional(magnitudes[(magnitudes.size() - 1) / 2]);
}

std::optional<std::int64_t> millisOfWhole(std::int64_t value, TimeUnit unit) {
    const auto within = [&](std::int64_t limit) { return value >= -limit && value <= limit; };
    switch (unit == TimeUnit::Auto ? unitByMagnitude(static_cast<double>(value)) : unit) {
    case TimeUnit::Seconds:
        return within(largestMillis / 1000) ? std::optional(value * 1000) : std::nullopt;
    case TimeUnit::Micros:
        return floorDiv(value, 1000);
    case TimeUnit::Nanos:
        return floorDiv(value, 1'000'000);
    default:
        return within(largestMillis) ? std::optional(value) : std::nullopt;
    }
}

std::optional<std::int64_t> millisOfReal(double value, TimeUnit unit) {
    unit = unit == TimeUnit::Auto ? unitByMagnitude(value) : unit;
    if (!(std::abs(value) < 9e18)) {
        return std::nullopt;
    }
    const double whole = std::floor(value);
    const auto ms = millisOfWhole(static_cast<std::int64_t>(whole), unit);
    // The double nearest to 1715840360.123 lies just below it, so round to microseconds before cutting.
    return ms && unit == TimeUnit::Seconds ? std::optional(*ms + std::lround((value - whole) * 1e6) / 1000) : ms;
}

std::string_view compactPattern(std::span<const std::string_view> values) {
    for (const std::string_view pattern : {"%Y%m%d", "%Y%m%d%H%M", "%Y%m%d%H%M%S"}) {
        const auto fits = [&](std::string_view text) {
            if (text.size() != pattern.size() + 2 || !isDigits(text) || text < "1970" || text > "2100") {
                return false;
            }
            const auto time = readPatternTime(text, std::string(pattern));
            return time && time->localMs();
        };
        if (holdsForMost(values, fits)) {
            return pattern;
        }
    }
    return {};
}

bool mayBeSpreadsheetDays(std::span<const std::string_view> values) {
    return holdsForMost(values, [](std::string_view text) {
        const double days = readNumberEitherWay(text).value_or(0);
        return days > spreadsheetEpochDay && days < 73'050 && days != std::floor(days);
    });
}

std::optional<std::int64_t> millisOfSpreadsheetDays(double days) {
    // Spreadsheets save too few digits for milliseconds.
    return millisOfReal(std::round((days - spreadsheetEpochDay) * 86'400), TimeUnit::Seconds);
}

} // namespace tidemark
