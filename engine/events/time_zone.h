#pragma once

#include "engine/events/time.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace date {
class time_zone;
}

namespace tidemark {

/// An IANA time zone; UTC by default. "Local" milliseconds are a wall-clock reading counted as if it were UTC.
class TimeZone {
public:
    /// A stretch of UTC, [begin, end), with one offset. Loops over many times keep it to save look-ups.
    struct Period {
        std::int64_t begin;
        std::int64_t end;
        std::int64_t offset;
    };

    TimeZone() = default;
    /// Throws UsageError for an unknown name.
    explicit TimeZone(std::string_view name);

    [[nodiscard]] bool isUtc() const { return zone_ == nullptr; }
    [[nodiscard]] std::string name() const;
    [[nodiscard]] Period periodAt(std::int64_t utcMs) const;
    [[nodiscard]] std::int64_t toLocal(std::int64_t utcMs) const { return utcMs + periodAt(utcMs).offset; }
    /// A repeated hour takes its first occurrence. A skipped one keeps the offset from before the change, as in Java.
    [[nodiscard]] std::int64_t toUtc(std::int64_t localMs) const;

    /// "2010-01-02 01:00:07", with milliseconds if there are any.
    [[nodiscard]] std::string format(std::int64_t utcMs) const;
    /// "Sat 2 Jan 2010 01:00:07", with milliseconds if there are any.
    [[nodiscard]] std::string describe(std::int64_t utcMs) const;
    /// A time as typed in an option: epoch milliseconds, or "2010-01-02[ 01:00[:07[.250]]]" with an optional offset.
    [[nodiscard]] std::optional<std::int64_t> parse(std::string_view text) const;

    friend bool operator==(const TimeZone&, const TimeZone&) = default;

private:
    const date::time_zone* zone_ = nullptr;
};

} // namespace tidemark
