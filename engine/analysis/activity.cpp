#include "engine/analysis/activity.h"

#include "engine/operators/ride_operator.h"

#include <algorithm>

namespace tidemark {

Activity activityAt(const Run& run, Cursor cursor) {
    const WindowOperator* windows = run.mainWindows();
    if (windows == nullptr) {
        return {cursor.arrived, run.rides->tallyAt(cursor).emitted, 0};
    }
    const std::vector<Position>& late = windows->fates().late;
    return {cursor.arrived, windows->firedCount(cursor),
            static_cast<std::uint64_t>(std::ranges::lower_bound(late, cursor.arrived) - late.begin())};
}

} // namespace tidemark
