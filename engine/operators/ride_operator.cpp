#include "engine/operators/ride_operator.h"

#include "engine/base/search.h"

#include <algorithm>
#include <utility>

namespace tidemark {
namespace {

constexpr Position rideBlockSize = 1024;
constexpr Position nobodyWaits = ~Position{0};

constexpr std::size_t sideOf(RideRole role) {
    return role == RideRole::Start ? 0 : 1;
}

std::size_t rideCountOf(const RideTask& task) {
    KeyId count = 0;
    for (Row row = 0; row < task.rides.size() && task.kind != RideTask::Kind::Filter; ++row) {
        count = std::max(count, task.rides[row] + 1); // noKey wraps to 0.
    }
    return count;
}

} // namespace

/// Reads the arrivals in order. Timers are not queued: given the log, the moment at which one fires follows from its
/// record alone, so it is looked up only when the ride comes up again, or at the end.
class RideOperator::Sweep {
public:
    explicit Sweep(RideOperator& result)
        : result_(result), task_(result.task_), log_(*result.log_), arrivals_(log_.arrivals()), watermarks_(log_, 0),
          held_(rideCountOf(task_), nobodyWaits) {}

    /// The widest gap in time within the pairs that a join without timers would find.
    [[nodiscard]] Duration widestGap() {
        Duration widest = 0ms;
        for (Position position = 0; position < arrivals_.size(); ++position) {
            const KeyId ride = rideOf(position);
            if (ride == noKey) {
                continue;
            }
            const Position other = std::exchange(held_[ride], position);
            if (other != nobodyWaits && result_.roleOf(other) != result_.roleOf(position)) {
                widest = std::max(widest, writtenGap(other, position));
                held_[ride] = nobodyWaits;
            }
        }
        std::ranges::fill(held_, nobodyWaits);
        return widest;
    }

    void read(Position position) {
        result_.newest_ = std::max(result_.newest_, arrivals_.eventTime(position));
        const KeyId ride = rideOf(position);
        if (ride == noKey) {
            result_.entries_.slot(position) = {Step::Filtered, RideFate::Kind::Filtered};
        } else if (task_.kind == RideTask::Kind::Filter) {
            result_.entries_.slot(position) = {Step::Kept, RideFate::Kind::Kept};
        } else {
            offer(position, held_[ride]);
        }
    }

    /// Fires the timer of a record that nothing else has released, if the watermark ever gets there.
    void settle(Position position) {
        if (result_.entries_[position].fate != RideFate::Kind::Waiting) {
            return;
        }
        if (const std::size_t advance = firingOf(position); advance < log_.advanceCount()) {
            release(position, RideFate::Kind::Expired, static_cast<std::uint32_t>(advance));
            result_.expiries_.at(sideOf(result_.roleOf(position))).push_back(result_.links_[position]);
        }
    }

private:
    [[nodiscard]] KeyId rideOf(Position position) const {
        const Row row = arrivals_.row(position);
        const bool isUnused =
            task_.kind == RideTask::Kind::Join && static_cast<RideRole>(task_.roles[row]) == RideRole::End;
        return isUnused ? noKey : task_.rides[row];
    }

    [[nodiscard]] Duration writtenGap(Position one, Position other) const {
        return Duration(std::abs(task_.times[arrivals_.row(one)] - task_.times[arrivals_.row(other)]));
    }

    /// A timer fires with an advance of the watermark, so one set in the past waits for the next.
    [[nodiscard]] std::size_t firingOf(Position position) const {
        const EventTime timer = result_.timerOf(position);
        return firstWhere(std::size_t{0}, log_.advanceCount(), [&](std::size_t index) {
            const WatermarkLog::Advance advance = log_.advance(index);
            return advance.watermark.covers(timer) && advance.moment.arrived > position;
        });
    }

    [[nodiscard]] bool hasExpired(Position waiting, Position now) {
        if (!watermarks_.metBy(now).covers(result_.timerOf(waiting))) {
            return false;
        }
        const std::size_t advance = firingOf(waiting);
        return advance < log_.advanceCount() && log_.advance(advance).moment.arrived <= now;
    }

    void offer(Position position, Position& held) {
        const bool completes = held != nobodyWaits && result_.roleOf(held) != result_.roleOf(position);
        if (held == nobodyWaits || hasExpired(held, position)) {
            if (completes && writtenGap(held, position) <= result_.patience_) {
                ++result_.missedPairs_;
            }
            if (completes && result_.roleOf(position) == RideRole::End) {
                result_.endsAfterAlerts_.emplace_back(held, position);
            }
            result_.entries_.slot(position) = {Step::Waits, RideFate::Kind::Waiting};
            held = position;
        } else if (completes) {
            result_.entries_.slot(position).step = Step::Pairs;
            release(position, RideFate::Kind::Paired, held);
            release(std::exchange(held, nobodyWaits), RideFate::Kind::Paired, position);
        } else if (task_.kind == RideTask::Kind::Join) {
            result_.entries_.slot(position) = {Step::Replaces, RideFate::Kind::Waiting};
            release(std::exchange(held, position), RideFate::Kind::Duplicate, position);
        } else {
            result_.entries_.slot(position).step = Step::Ignored;
            release(position, RideFate::Kind::Duplicate, held);
        }
    }

    void release(Position position, RideFate::Kind fate, std::uint32_t link) {
        result_.entries_.slot(position).fate = fate;
        result_.links_.slot(position) = link;
    }

    RideOperator& result_;
    const RideTask& task_;
    const WatermarkLog& log_;
    const Arrivals& arrivals_;
    WatermarkLog::Sweep watermarks_;
    std::vector<Position> held_; ///< By ride.
};

RideOperator::RideOperator(RideTask task, std::shared_ptr<const WatermarkLog> log, Progress& progress)
    : task_(std::move(task)), log_(std::move(log)), entries_(log_->arrivals().size()),
      links_(task_.kind == RideTask::Kind::Filter ? 0 : entries_.size()) {
    const Position size = log_->arrivals().size();
    progress.begin("Following the rides", std::uint64_t{2} * size);
    Sweep sweep(*this);
    patience_ = task_.kind == RideTask::Kind::Join ? sweep.widestGap() : longRideLimit;
    for (Position begin = 0; begin < size; begin += rideBlockSize) {
        for (Position position = begin; position < std::min(size, begin + rideBlockSize); ++position) {
            sweep.read(position);
        }
        progress.advance(rideBlockSize);
    }

    RideTally tally;
    for (Position begin = 0; begin <= size; begin += rideBlockSize) {
        Block& block = blocks_.emplace_back(Block{tally, log_->start()});
        for (Position position = begin; position < std::min(size, begin + rideBlockSize); ++position) {
            count(tally, position);
            if (entersState(position)) {
                sweep.settle(position);
                block.lastRelease = std::max(block.lastRelease, settledAt(position));
            }
        }
        progress.advance(rideBlockSize);
    }
    for (std::vector<std::uint32_t>& advances : expiries_) {
        std::ranges::sort(advances);
    }
    collectAlerts();
}

void RideOperator::collectAlerts() {
    if (task_.kind != RideTask::Kind::Timeout) {
        return;
    }
    for (Position position = 0; position < entries_.size(); ++position) {
        if (isAlert(position)) {
            alerts_.push_back(position);
        }
    }
    sortByRelease(alerts_);
    std::ranges::sort(endsAfterAlerts_);
}

std::optional<Position> RideOperator::endOfAlert(Position start) const {
    const auto found = std::ranges::lower_bound(endsAfterAlerts_, std::pair(start, Position{0}));
    return found != endsAfterAlerts_.end() && found->first == start ? found->second : fateOf(start).partner;
}

void RideOperator::count(RideTally& tally, Position position) const {
    switch (entries_[position].step) {
    case Step::Filtered:
        ++tally.filtered;
        break;
    case Step::Kept:
        ++tally.kept;
        ++tally.emitted;
        break;
    case Step::Waits:
        ++tally.waiting.at(sideOf(roleOf(position)));
        break;
    case Step::Pairs:
        --tally.waiting.at(1 - sideOf(roleOf(position)));
        ++tally.pairs;
        ++tally.emitted;
        break;
    case Step::Replaces:
    case Step::Ignored:
        ++tally.duplicates;
        break;
    }
}

Cursor RideOperator::settledAt(Position position) const {
    switch (entries_[position].fate) {
    case RideFate::Kind::Paired:
    case RideFate::Kind::Duplicate:
        return log_->arrivals().momentOf(std::max(position, links_[position]));
    case RideFate::Kind::Expired:
        return log_->advance(links_[position]).moment;
    case RideFate::Kind::Waiting:
        return Cursor::never();
    default:
        return log_->arrivals().momentOf(position);
    }
}

bool RideOperator::isAlert(Position position) const {
    if (task_.kind != RideTask::Kind::Timeout || roleOf(position) != RideRole::Start) {
        return false;
    }
    // The drain fires every timer, but it proves nothing about a ride whose two hours outlast the input.
    const RideFate::Kind fate = entries_[position].fate;
    return (fate == RideFate::Kind::Expired && newest_ > timerOf(position)) ||
           (fate == RideFate::Kind::Paired && log_->arrivals().eventTime(links_[position]) > timerOf(position));
}

RideFate RideOperator::fateOf(Position position) const {
    RideFate fate{entries_[position].fate, std::nullopt, settledAt(position), isAlert(position)};
    if (fate.kind == RideFate::Kind::Paired || fate.kind == RideFate::Kind::Duplicate) {
        fate.partner = links_[position];
    }
    return fate;
}

RideTally RideOperator::tallyAt(Cursor cursor) const {
    const Position arrived = std::min(cursor.arrived, log_->arrivals().size());
    RideTally tally = blocks_[arrived / rideBlockSize].before;
    for (Position position = arrived - arrived % rideBlockSize; position < arrived; ++position) {
        count(tally, position);
    }
    const std::size_t advances = log_->advancesAt(cursor);
    for (std::size_t side = 0; side < expiries_.size(); ++side) {
        const std::vector<std::uint32_t>& fired = expiries_.at(side);
        tally.expired.at(side) = static_cast<std::uint32_t>(std::ranges::lower_bound(fired, advances) - fired.begin());
        tally.waiting.at(side) -= tally.expired.at(side);
    }
    if (task_.kind == RideTask::Kind::Timeout) {
        tally.alerts = firstWhere(0U, static_cast<std::uint32_t>(alerts_.size()),
                                  [&](std::uint32_t index) { return settledAt(alerts_[index]) > cursor; });
        tally.emitted = tally.alerts;
    }
    return tally;
}

Cursor RideOperator::emission(std::uint32_t index) const {
    if (task_.kind == RideTask::Kind::Timeout) {
        return settledAt(alerts_[index]);
    }
    const std::size_t block =
        firstWhere(std::size_t{0}, blocks_.size(), [&](std::size_t at) { return blocks_[at].before.emitted > index; }) -
        1;
    RideTally tally = blocks_[block].before;
    auto position = static_cast<Position>(block * rideBlockSize);
    while (tally.emitted <= index) {
        count(tally, position++);
    }
    return log_->arrivals().momentOf(position - 1);
}

void RideOperator::forEachWaiting(Cursor cursor, const std::function<bool(Position)>& visit) const {
    const Position arrived = std::min(cursor.arrived, log_->arrivals().size());
    for (Position begin = 0; begin < arrived; begin += rideBlockSize) {
        if (blocks_[begin / rideBlockSize].lastRelease <= cursor) {
            continue;
        }
        for (Position position = begin; position < std::min(arrived, begin + rideBlockSize); ++position) {
            if (entersState(position) && settledAt(position) > cursor && !visit(position)) {
                return;
            }
        }
    }
}

std::vector<Position> RideOperator::waitingAt(Cursor cursor, std::size_t limit, std::optional<RideRole> role) const {
    const RideTally tally = tallyAt(cursor);
    const std::size_t wanted = std::min<std::size_t>(limit, role ? tally.waiting.at(sideOf(*role)) : tally.stateSize());
    std::vector<Position> waiting;
    if (wanted > 0) {
        forEachWaiting(cursor, [&](Position position) {
            if (!role || roleOf(position) == *role) {
                waiting.push_back(position);
            }
            return waiting.size() < wanted;
        });
    }
    return waiting;
}

std::vector<Position> RideOperator::emitters() const {
    if (task_.kind == RideTask::Kind::Timeout) {
        return alerts_;
    }
    std::vector<Position> positions;
    positions.reserve(tallyAt(log_->end()).emitted);
    for (Position position = 0; position < entries_.size(); ++position) {
        if (entries_[position].step == Step::Kept || entries_[position].step == Step::Pairs) {
            positions.push_back(position);
        }
    }
    return positions;
}

std::vector<Position> RideOperator::unpaired() const {
    std::vector<Position> positions;
    for (Position position = 0; position < entries_.size(); ++position) {
        if (entersState(position) && entries_[position].fate != RideFate::Kind::Paired) {
            positions.push_back(position);
        }
    }
    sortByRelease(positions);
    return positions;
}

void RideOperator::sortByRelease(std::vector<Position>& positions) const {
    const auto order = [&](Position position) { return std::pair(settledAt(position), timerOf(position)); };
    if (!std::ranges::is_sorted(positions, {}, order)) {
        std::ranges::stable_sort(positions, {}, order);
    }
}

} // namespace tidemark
