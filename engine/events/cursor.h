#pragma once

#include "engine/events/time.h"

#include <cstdint>

namespace tidemark {

/// An arrival's place in arrival order, from 0.
using Position = std::uint32_t;

/// A place in a run: an arrival time and a step within it. Everything that happens has such a moment, and has happened
/// at a cursor exactly if `moment <= cursor`.
struct Cursor {
    ArrivalTime time;
    Position arrived = 0; ///< How many arrivals have been read.
    bool ticked = false;  ///< Whether a tick due at this time, after those arrivals, has run.

    [[nodiscard]] static constexpr Cursor never() { return {ArrivalTime::max(), ~Position{0}, true}; }
    [[nodiscard]] constexpr bool isNever() const { return *this == never(); }

    friend constexpr auto operator<=>(const Cursor&, const Cursor&) = default;
};

} // namespace tidemark
