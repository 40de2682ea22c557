#pragma once

#include "engine/events/time.h"

#include <optional>

namespace tidemark {

/// When each record is due, so that event time runs `speedup` times as fast as the wall clock.
class ReplayPacer {
public:
    /// A gap that would take longer than `longestWait` is skipped: real files hold dates that are years astray.
    ReplayPacer(double speedup, Duration longestWait) : speedup_(speedup), longestWait_(longestWait) {}

    /// The wall time from the first record to this one, which never decreases. Give the records in sending order.
    [[nodiscard]] Duration dueAfter(EventTime time);
    [[nodiscard]] std::uint64_t skippedGaps() const { return skippedGaps_; }

private:
    struct Anchor {
        EventTime time;
        Duration due;
    };

    /// How long after the last record it is due, in milliseconds. Negative if it is overdue.
    [[nodiscard]] double waitFor(EventTime time) const;

    double speedup_;
    Duration longestWait_;
    std::optional<Anchor> anchor_;
    std::optional<Anchor> beforeGap_;
    Duration due_ = 0ms;
    std::uint64_t skippedGaps_ = 0;
};

} // namespace tidemark
