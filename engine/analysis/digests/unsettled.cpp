#include "engine/analysis/digests/unsettled.h"

#include "engine/analysis/digests/standing.h"

#include <algorithm>

namespace tidemark {

Unsettled unsettledAt(const WindowOperator& windows, Cursor cursor) {
    const std::optional<Window> current = windowAt(windows, cursor);
    if (!current) {
        return {};
    }
    if (windows.task().spec.kind == WindowSpec::Kind::None) {
        return {{cursor.time.ms}, {cursor.time.ms}};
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
    if (const EventTime lastEnd = std::max(current->end, unsettled.firedUntil); lastEnd > unsettled.settledUntil) {
        unsettled.rows = windows.rowsAt(cursor, std::max(unsettled.settledUntil, allEventTime.start) + 1ms, lastEnd);
    }
    return unsettled;
}

} // namespace tidemark
