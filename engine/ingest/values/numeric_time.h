#pragma once

#include "engine/settings/scenario.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tidemark {

/// Seconds up to the year 5138, then milliseconds from 1973, and so on.
[[nodiscard]] TimeUnit unitByMagnitude(double value);

/// The magnitude that most of a column's numbers have; nothing if it has none but 0.
[[nodiscard]] std::optional<double> typicalMagnitude(std::span<const std::string_view> values);

/// Epoch milliseconds, rounded down; nothing if they are out of range. Auto goes by the value's own magnitude.
[[nodiscard]] std::optional<std::int64_t> millisOfWhole(std::int64_t value, TimeUnit unit);
[[nodiscard]] std::optional<std::int64_t> millisOfReal(double value, TimeUnit unit);

/// The strptime pattern of a column of times such as 20240131 or 20240131120000; empty for any other.
[[nodiscard]] std::string_view compactPattern(std::span<const std::string_view> values);

/// Whether a column's numbers may be a spreadsheet's days since 1899, such as 45322.5.
[[nodiscard]] bool mayBeSpreadsheetDays(std::span<const std::string_view> values);
/// Milliseconds on the wall clock.
[[nodiscard]] std::optional<std::int64_t> millisOfSpreadsheetDays(double days);

} // namespace tidemark
