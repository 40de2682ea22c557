#pragma once

#include "engine/base/progress.h"
#include "engine/replay/arrivals.h"

namespace tidemark {

/// Watermark alignment, for a scenario with --max-drift: the same arrivals, indexed again, with those of each shard
/// held back while its watermark is too far ahead of the slowest. It depends on all of scenario.watermarks.
[[nodiscard]] Arrivals align(Arrivals arrivals, const Dataset& dataset, const Scenario& scenario, Progress& progress);

} // namespace tidemark
