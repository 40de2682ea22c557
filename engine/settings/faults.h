#pragma once

#include "engine/events/event_table.h"
#include "engine/events/time.h"

#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

/// How long each record takes to reach its shard: "gaussian:60s", "uniform:60s", "lognormal:5s".
struct Delay {
    enum class Shape { Gaussian, Uniform, Lognormal };

    Shape shape = Shape::Gaussian;
    Duration scale = 0ms;

    friend bool operator==(const Delay&, const Delay&) = default;
};

/// Something that goes wrong between the producers and the readers.
struct Fault {
    enum class Kind {
        Lag,
        Pause,
        Silence,
        Backlog,
        Producer,
        BusyReader,
        FastClock,
        Duplicates,
        LateShard,
        Split,
        Merge
    };

    Kind kind = Kind::Lag;
    std::optional<ShardId> shard;
    Duration at = 0ms; ///< Counted from the first arrival.
    std::optional<Duration> length;

    friend bool operator==(const Fault&, const Fault&) = default;
};

} // namespace tidemark
