#pragma once

#include "engine/events/cursor.h"
#include "engine/settings/scenario.h"
#include "tests/engine/support/small_run.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace tidemark {

/// The state after one record or one tick.
struct PlayedMoment {
    struct Shard {
        std::int64_t offset = 0;
        std::int64_t watermark = EventTime::min().ms;
        bool idle = false;

        friend bool operator==(const Shard&, const Shard&) = default;
    };

    /// End, start and key; then count and sum.
    using Windows = std::map<std::tuple<std::int64_t, std::int64_t, std::string>, std::pair<std::int64_t, double>>;

    Cursor cursor;
    std::vector<Shard> shards;
    std::int64_t watermark = EventTime::min().ms;
    Windows windows;
    bool fired = false;
    bool late = false;
};

/// Plays events that have shards and arrival times from the start, a record and a tick at a time, up to `until`. It
/// follows the rules in tests/conformance/README.md word for word, and shares no code with the engine.
[[nodiscard]] std::vector<PlayedMoment> playFromTheStart(const std::vector<TestEvent>& events, const Scenario& scenario,
                                                         ArrivalTime until);

} // namespace tidemark
