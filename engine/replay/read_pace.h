#pragma once

#include "engine/events/time.h"

#include <cstdint>

namespace tidemark {

/// Spaces the records of one shard so that no more than so many are read in a second.
class ReadPace {
public:
    ReadPace() = default;
    explicit ReadPace(double recordsPerSecond) : gapMs_(1000 / recordsPerSecond) {}

    /// The earliest time at which the next record can be read.
    [[nodiscard]] ArrivalTime next() const {
        return since_ + Duration(static_cast<std::int64_t>(static_cast<double>(taken_) * gapMs_));
    }

    void take(ArrivalTime time) {
        if (time != next()) {
            since_ = time;
            taken_ = 0;
        }
        ++taken_;
    }

private:
    double gapMs_ = 0;
    // Counted from the start of a burst, so that rounding does not add up.
    ArrivalTime since_ = ArrivalTime::min();
    std::uint64_t taken_ = 0;
};

} // namespace tidemark
