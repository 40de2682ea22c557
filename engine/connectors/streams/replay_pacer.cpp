#include "engine/connectors/streams/replay_pacer.h"

#include <cmath>
#include <utility>

namespace tidemark {

Duration ReplayPacer::dueAfter(EventTime time) {
    const auto longest = static_cast<double>(longestWait_.count());
    anchor_ = anchor_.value_or(Anchor{time, 0ms});
    // What lay beyond the last gap was a stray, and the file goes on from before it.
    if (beforeGap_ && waitFor(time) < -longest) {
        anchor_ = std::exchange(beforeGap_, std::nullopt);
    }
    if (const double wait = waitFor(time); wait > longest) {
        beforeGap_ = std::exchange(anchor_, Anchor{time, due_});
        ++skippedGaps_;
    } else if (wait > 0) {
        due_ += Duration(std::llround(wait));
    }
    return due_;
}

double ReplayPacer::waitFor(EventTime time) const {
    return static_cast<double>((time - anchor_->time).count()) / speedup_ -
           static_cast<double>((due_ - anchor_->due).count());
}

} // namespace tidemark
