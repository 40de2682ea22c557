#pragma once

#include "engine/base/workers.h"
#include "engine/replay/arrivals.h"

namespace tidemark {

/// Moves, reroutes and repeats arrivals as --delay and --fault say, and adds the shards, shard events and spans that go
/// with that. The arrivals are in order before and after, and none is removed. It depends on scenario.replay and, for a
/// busy reader, on the number of readers. Throws UsageError for a fault that names a shard which is not there.
void applyDelaysAndFaults(Arrivals& arrivals, const Dataset& dataset, const Scenario& scenario, const Workers& workers);

} // namespace tidemark
