#pragma once

#include "engine/operators/window_operator.h"

namespace tidemark {

/// A chart draws a run's final values once, and at each cursor only the windows that can still change.
struct Unsettled {
    /// Windows that end by this time hold their final values.
    EventTime settledUntil = EventTime::min();
    /// Those that end by this time have fired.
    EventTime firedUntil = EventTime::min();
    /// The later ones, up to the window at the cursor, as they stand.
    WindowRows rows;
};

/// Running totals have no rows here: they are settled up to the cursor's own time.
[[nodiscard]] Unsettled unsettledAt(const WindowOperator& windows, Cursor cursor);

} // namespace tidemark
