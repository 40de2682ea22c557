#pragma once

#include "engine/settings/scenario.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

/// A date and a time of day as a text spells them, which need not exist.
struct WrittenTime {
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int millisecond = 0;
    std::optional<int> offsetMinutes;
    /// As in 01/02/2024: `month` holds the first number and `day` the second, but they may be the other way round.
    bool orderUnknown = false;

    /// The order that such a date can only have.
    [[nodiscard]] DateOrder evidentOrder() const;
    /// Milliseconds on the wall clock; nothing if there is no such date or time.
    [[nodiscard]] std::optional<std::int64_t> localMs() const;

    friend bool operator==(const WrittenTime&, const WrittenTime&) = default;
};

/// The common spellings, ISO's among them: "3/25/2017 8:55:43 AM", "31 Jan 2024", "Tue, 02 Jan 2024 10:00:00 GMT".
[[nodiscard]] std::optional<WrittenTime> readCommonTime(std::string_view text);

/// By a strptime pattern.
[[nodiscard]] std::optional<WrittenTime> readPatternTime(std::string_view text, const std::string& pattern);

} // namespace tidemark
