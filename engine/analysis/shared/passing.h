#pragma once

#include "engine/jobs/run.h"

#include <optional>
#include <vector>

namespace tidemark {

/// How the combined watermark came to cover an event time.
struct Passing {
    enum class Cause { Never, Record, Idleness, Finish, Drain, Clock };

    Cause cause = Cause::Never;
    Cursor moment = Cursor::never();
    /// The last record that it needed: of each shard's first record that was new enough, the one that came last.
    std::optional<Position> record;
    std::vector<ShardId> heldBy;     ///< The shards that held it until that moment.
    std::vector<ShardId> leftBehind; ///< The idle or finished shards that it passed.
};

[[nodiscard]] Passing passingOf(const Run& run, EventTime time);

} // namespace tidemark
