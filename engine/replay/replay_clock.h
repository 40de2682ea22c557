#pragma once

#include "engine/replay/arrivals.h"

#include <array>
#include <chrono>
#include <limits>

namespace tidemark {

/// Maps the wall clock to arrival time while a run is played. It is told how much time has passed, and never asks.
class ReplayClock {
public:
    static constexpr double unpaced = std::numeric_limits<double>::infinity();
    /// The speedups on offer.
    static constexpr std::array speedups{1.0,   2.0,    5.0,    10.0,   30.0,    60.0,    120.0,  300.0,
                                         600.0, 1800.0, 3600.0, 7200.0, 21600.0, 86400.0, unpaced};
    /// A wait for the next thing to happen that would take longer than this is cut to half of it.
    static constexpr Duration longestWait = 3s;
    /// How many arrivals an unpaced replay takes at a time.
    static constexpr Position unpacedStride = 100'000;

    /// The least speedup on offer that plays the bulk of the arrivals within three minutes.
    [[nodiscard]] static double comfortableSpeedup(const Arrivals& arrivals);

    [[nodiscard]] double speedup() const { return speedup_; }
    void setSpeedup(double speedup) { speedup_ = speedup; }

    /// The arrival time after `elapsed` on the wall clock, or ArrivalTime::max() once an unpaced replay has read all.
    /// `nextChange` is when something other than an arrival next happens: the end of the run, at the latest.
    [[nodiscard]] ArrivalTime advance(const Arrivals& arrivals, Cursor now, ArrivalTime nextChange,
                                      std::chrono::microseconds elapsed);

private:
    double speedup_ = 1;
    double carriedMs_ = 0; ///< The part of a millisecond that the last advance left over.
};

} // namespace tidemark
