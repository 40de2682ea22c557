#pragma once

#include "engine/jobs/run.h"

#include <vector>

namespace tidemark {

/// What other out-of-orderness would do to a run's tumbling or sliding windows, without simulating each. A row is in
/// state from its first record until its window is removed, so it is enough to know every row of the complete answer.
class WhatIfState {
public:
    /// Computes the run's windows again with no record late, unless none was. `run` must outlive this.
    WhatIfState(const Run& run, Progress& progress);

    /// The windows of the complete answer.
    [[nodiscard]] const std::vector<WindowTotal>& windows() const { return complete_.front()->windows(); }

    /// The most entries in state, as stateSizeOf() counts them, with the watermark held back by each of `extras`. It
    /// looks just before each removal or, of more than a thousand windows, before an even sample of them.
    [[nodiscard]] std::vector<std::uint64_t> peaks(const std::vector<Duration>& extras, Progress& progress) const;

private:
    const Run* run_;
    std::vector<std::shared_ptr<const WindowOperator>> complete_;
};

} // namespace tidemark
