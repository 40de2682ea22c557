#include "engine/analysis/activity.h"

#include "engine/analysis/travel/firings.h"
#include "engine/operators/ride_operator.h"

#include <algorithm>

namespace tidemark {

Activity activityAt(const Run& run, Cursor cursor) {
    const WindowOperator* windows = run.mainWindows();
    if (windows == nullptr) {
        return {cursor.arrived, run.rides->tallyAt(cursor).emitted, 0};
    }
    const auto arrivedOf = [&](const std::vector<Position>& positions) {
        return static_cast<std::uint64_t>(std::ranges::lower_bound(positions, cursor.arrived) - positions.begin());
    };
    return {cursor.arrived, Firings(*windows).countAt(cursor) + arrivedOf(windows->fates().refiring),
            arrivedOf(windows->fates().late)};
}

} // namespace tidemark
