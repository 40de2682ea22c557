#include "engine/analysis/digests/unsettled.h"

#include "engine/analysis/digests/standing.h"

#include <algorithm>

namespace tidemark {
namespace {

/// The oldest event time among the records that are still to come and could join a window that has not settled.
EventTime oldestStillToCome(const WindowOperator& windows, Cursor cursor, EventTime settledUntil) {
    const Arrivals& arrivals = windows.log().arrivals();
    const WindowGrid* grid = windows.grid();
    Position index = 0;
    if (arrivals.byEventTime.isIdentity()) {
        index = cursor.arrived;
    } else if (grid != nullptr && settledUntil > EventTime::min()) {
        index = arrivals.countBefore((*grid)[grid->firstEndingAfter(settledUntil)].start);
    }
    while (index < arrivals.size() && arrivals.byEventTime[index] < cursor.arrived) {
        ++index;
    }
    return index < arrivals.size() ? arrivals.eventTime(arrivals.byEventTime[index]) : allEventTime.end;
}

} // namespace

WindowRows Unsettled::rowsAfter(EventTime end, const WindowOperator& windows, Cursor cursor) const {
    return end < begunUntil ? windows.rowsAt(cursor, std::max(end, allEventTime.start) + 1ms, begunUntil)
                            : WindowRows();
}

Unsettled unsettledAt(const WindowOperator& windows, Cursor cursor) {
    const std::optional<Window> current = windowAt(windows, cursor);
    if (!current) {
        return {};
    }
    if (windows.task().spec.kind == WindowSpec::Kind::None) {
        const EventTime now{cursor.time.ms};
        return {now, now, now, now};
    }
    const Watermark watermark = windows.log().at(cursor);
    const std::vector<WindowTotal>& all = windows.windows();
    const auto endBefore = [&](auto total) {
        return total == all.begin() ? EventTime::min() : (total - 1)->window.end;
    };
    Unsettled unsettled;
    unsettled.settledUntil = endBefore(std::ranges::partition_point(
        all, [&](const WindowTotal& total) { return total.window.isExpired(watermark, windows.task().lateness); }));
    unsettled.firedUntil = endBefore(all.begin() + static_cast<std::ptrdiff_t>(windows.firedCount(cursor)));
    unsettled.begunUntil = std::max(current->end, unsettled.firedUntil);
    // Less a millisecond, since a record joins a session that ends at its own time.
    const EventTime untouched = oldestStillToCome(windows, cursor, unsettled.settledUntil) - 1ms;
    unsettled.completeUntil = std::max(unsettled.settledUntil, std::min(untouched, unsettled.begunUntil));
    return unsettled;
}

} // namespace tidemark
