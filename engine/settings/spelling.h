#pragma once

// How settings' values are written. Each parser throws UsageError, quoting the value and showing a good one.

#include "engine/settings/scenario.h"

#include <span>
#include <string>
#include <string_view>

namespace tidemark {

/// What stands before and after the first separator, trimmed.
[[nodiscard]] std::pair<std::string_view, std::string_view> cutAt(std::string_view text, char separator);

/// The index of `text` among `names`.
[[nodiscard]] std::size_t parseChoice(std::string_view text, std::span<const std::string_view> names);
[[nodiscard]] std::uint64_t parseWholeNumber(std::string_view text, std::uint64_t least, std::uint64_t most);
[[nodiscard]] Duration parseDurationAtLeast(std::string_view text, Duration least);

[[nodiscard]] WindowSpec parseWindow(std::string_view text);
[[nodiscard]] std::string formatWindow(const WindowSpec& window);

[[nodiscard]] Aggregate parseAggregate(std::string_view text);
[[nodiscard]] std::string formatAggregate(const Aggregate& aggregate);

[[nodiscard]] Delay parseDelay(std::string_view text);
[[nodiscard]] std::string formatDelay(const Delay& delay);

} // namespace tidemark
