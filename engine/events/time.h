#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;

/// Epoch milliseconds on one of the two clocks. They are distinct types, so mixing them does not compile.
template <class Clock>
struct Instant {
    std::int64_t ms = 0;

    [[nodiscard]] static constexpr Instant min() { return {std::numeric_limits<std::int64_t>::min()}; }
    [[nodiscard]] static constexpr Instant max() { return {std::numeric_limits<std::int64_t>::max()}; }

    friend constexpr auto operator<=>(Instant, Instant) = default;
    friend constexpr Instant operator+(Instant time, Duration span) { return {time.ms + span.count()}; }
    friend constexpr Instant operator-(Instant time, Duration span) { return {time.ms - span.count()}; }
    friend constexpr Duration operator-(Instant later, Instant earlier) { return Duration(later.ms - earlier.ms); }
};

/// When a record says that it happened.
using EventTime = Instant<struct EventClock>;
/// When the simulated pipeline reads it: Flink's processing time.
using ArrivalTime = Instant<struct ArrivalClock>;

/// Times and durations beyond this are refused where they enter, so that no sum of a few of them overflows.
inline constexpr std::int64_t largestMillis = std::int64_t{1} << 59;

/// The promise that no event time up to and including `time` is still to come.
struct Watermark {
    EventTime time = EventTime::min();

    [[nodiscard]] static constexpr Watermark min() { return {}; }
    [[nodiscard]] static constexpr Watermark max() { return {EventTime::max()}; }
    [[nodiscard]] constexpr bool isMin() const { return *this == min(); }
    [[nodiscard]] constexpr bool isMax() const { return *this == max(); }
    [[nodiscard]] constexpr bool covers(EventTime instant) const { return time >= instant; }

    friend constexpr auto operator<=>(Watermark, Watermark) = default;
};

/// Division by a positive number that rounds towards minus infinity, as times before 1970 need.
[[nodiscard]] constexpr std::int64_t floorDiv(std::int64_t value, std::int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Reads "250ms", "3s", "1.5m", "1h30m", "1d", "-2h" or "0".
[[nodiscard]] std::optional<Duration> parseDuration(std::string_view text);

/// The exact spelling that parseDuration reads back: "2m", "90s", "1500ms".
[[nodiscard]] std::string formatDuration(Duration span);

/// For people, rounded to two units: "2 min", "1 h 30 min", "1.5 s".
[[nodiscard]] std::string describeDuration(Duration span);

} // namespace tidemark
