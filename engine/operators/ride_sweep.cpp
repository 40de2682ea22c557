// Builds a RideOperator. Rides do not affect each other, so workers share them out.

#include "engine/base/search.h"
#include "engine/events/sorting.h"
#include "engine/operators/ride_operator.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tidemark {
namespace {

constexpr Position nobodyWaits = ~Position{0};

std::size_t rideCountOf(const Column<KeyId>& rides) {
    KeyId count = 0;
    for (std::size_t begin = 0; begin < rides.size(); begin += Column<KeyId>::chunkSize) {
        for (const KeyId ride : rides.run(begin, rides.size())) {
            count = std::max(count, ride + 1); // noKey wraps to 0.
        }
    }
    return count;
}

/// Of the counts that arrivals change on the spot.
void addArrivalCounts(RideTally& sum, const RideTally& more) {
    sum.filtered += more.filtered;
    sum.kept += more.kept;
    sum.pairs += more.pairs;
    sum.duplicates += more.duplicates;
    sum.emitted += more.emitted;
    sum.waiting = {sum.waiting[0] + more.waiting[0], sum.waiting[1] + more.waiting[1]};
}

} // namespace

/// Reads the arrivals of a range of rides in order. Timers are not queued: given the log, the moment at which one fires
/// follows from its record alone, so it is looked up only when the ride comes up again, or at the end.
class RideOperator::Sweep {
public:
    /// `rides` gives each arrival's, and the range is [first, end).
    Sweep(RideOperator& result, const Column<KeyId>& rides, std::size_t first, std::size_t end)
        : result_(result), log_(*result.log_), rides_(rides), first_(static_cast<KeyId>(first)), watermarks_(log_, 0),
          held_(end - first, nobodyWaits) {}

    /// The widest gap in time within the pairs that a join without timers would find.
    [[nodiscard, gnu::flatten]] Duration widestGap() {
        Duration widest = 0ms;
        forEachArrival([&](Position position, Position& held) {
            const Position other = std::exchange(held, position);
            if (other != nobodyWaits && result_.roleOf(other) != result_.roleOf(position)) {
                widest = std::max(widest, writtenGap(other, position));
                held = nobodyWaits;
            }
        });
        return widest;
    }

    [[gnu::flatten]] void pair() {
        forEachArrival([&](Position position, Position& held) { offer(position, held); });
    }

    std::uint32_t missedPairs = 0;
    std::vector<std::pair<Position, Position>> endsAfterAlerts;

private:
    template <class Visit>
    void forEachArrival(Visit visit) {
        const std::span<Position> held = held_;
        for (Position position = 0; position < rides_.size();) {
            for (const KeyId ride : rides_.run(position, rides_.size())) {
                if (ride - first_ < held.size()) {
                    visit(position, held[ride - first_]);
                }
                ++position;
            }
        }
    }

    [[nodiscard]] Duration writtenGap(Position one, Position other) const {
        const TimeColumn& times = result_.task_.times;
        return Duration(std::abs(times[log_.arrivals().row(one)] - times[log_.arrivals().row(other)]));
    }

    [[nodiscard]] bool hasExpired(Position waiting, Position now) {
        if (!watermarks_.metBy(now).covers(result_.timerOf(waiting))) {
            return false;
        }
        const std::size_t advance = result_.firingOf(waiting);
        return advance < log_.advanceCount() && log_.advance(advance).moment.arrived <= now;
    }

    void offer(Position position, Position& held) {
        const bool completes = held != nobodyWaits && result_.roleOf(held) != result_.roleOf(position);
        if (held == nobodyWaits || hasExpired(held, position)) {
            if (completes && writtenGap(held, position) <= result_.patience_) {
                ++missedPairs;
            }
            if (completes && result_.roleOf(position) == RideRole::End) {
                endsAfterAlerts.emplace_back(held, position);
            }
            result_.entries_.slot(position) = {Step::Waits, RideFate::Kind::Waiting};
            held = position;
        } else if (completes) {
            result_.entries_.slot(position).step = Step::Pairs;
            result_.release(position, RideFate::Kind::Paired, held);
            result_.release(std::exchange(held, nobodyWaits), RideFate::Kind::Paired, position);
        } else if (result_.task_.kind == RideTask::Kind::Join) {
            result_.entries_.slot(position) = {Step::Replaces, RideFate::Kind::Waiting};
            result_.release(std::exchange(held, position), RideFate::Kind::Duplicate, position);
        } else {
            result_.entries_.slot(position).step = Step::Ignored;
            result_.release(position, RideFate::Kind::Duplicate, held);
        }
    }

    RideOperator& result_;
    const WatermarkLog& log_;
    const Column<KeyId>& rides_;
    KeyId first_;
    WatermarkLog::Sweep watermarks_;
    std::vector<Position> held_; ///< By ride.
};

RideOperator::RideOperator(RideTask task, std::shared_ptr<const WatermarkLog> log, const Workers& workers,
                           Progress& progress)
    : task_(std::move(task)), log_(std::move(log)) {
    const Arrivals& arrivals = log_->arrivals();
    progress.begin("Following the rides");
    if (arrivals.size() > 0) {
        newest_ = arrivals.eventTime(arrivals.byEventTime[arrivals.size() - 1]);
    }
    const bool joins = task_.kind == RideTask::Kind::Join;
    const auto rides = tabulate<KeyId>(arrivals.size(), workers, [&](std::size_t position) {
        const Row row = arrivals.row(static_cast<Position>(position));
        const bool isUnused = joins && static_cast<RideRole>(task_.roles[row]) == RideRole::End;
        return task_.rides[row] | (isUnused ? noKey : 0);
    });
    entries_ = tabulate<Entry>(arrivals.size(), workers, [&](std::size_t position) {
        return rides[position] == noKey ? Entry{Step::Filtered, RideFate::Kind::Filtered}
                                        : Entry{Step::Kept, RideFate::Kind::Kept};
    });
    if (task_.kind != RideTask::Kind::Filter) {
        progress.check();
        pairRides(rides, workers);
    }
    progress.check();
    settle(workers);
}

void RideOperator::pairRides(const Column<KeyId>& rides, const Workers& workers) {
    const std::size_t count = rideCountOf(rides);
    const std::size_t share = count / workers.count() + 1;
    std::mutex mutex;
    links_.grow(rides.size());
    if (task_.kind == RideTask::Kind::Join) {
        patience_ = 0ms;
        workers.forRanges(count, share, [&](std::size_t first, std::size_t end) {
            const Duration widest = Sweep(*this, rides, first, end).widestGap();
            const std::scoped_lock lock(mutex);
            patience_ = std::max(patience_, widest);
        });
    }
    workers.forRanges(count, share, [&](std::size_t first, std::size_t end) {
        Sweep sweep(*this, rides, first, end);
        sweep.pair();
        const std::scoped_lock lock(mutex);
        missedPairs_ += sweep.missedPairs;
        std::ranges::copy(sweep.endsAfterAlerts, std::back_inserter(endsAfterAlerts_));
    });
    std::ranges::sort(endsAfterAlerts_);
}

/// What settling a run of blocks finds, in order of arrival.
struct RideOperator::Settled {
    std::array<std::vector<std::uint32_t>, 2> expiries;
    std::vector<Position> alerts;
};

void RideOperator::settle(const Workers& workers) {
    constexpr std::size_t blocksPerTask = 128;
    blocks_.resize(entries_.size() / blockSize + 1);
    std::vector<Settled> found(blocks_.size() / blocksPerTask + 1);
    workers.forRanges(blocks_.size(), blocksPerTask, [&](std::size_t first, std::size_t end) {
        for (std::size_t block = first; block < end; ++block) {
            blocks_[block] = settleBlock(static_cast<Position>(block * blockSize), found[first / blocksPerTask]);
        }
    });
    RideTally sum;
    for (Block& block : blocks_) {
        addArrivalCounts(sum, std::exchange(block.before, sum));
    }
    for (const Settled& each : found) {
        std::ranges::copy(each.expiries[0], std::back_inserter(expiries_[0]));
        std::ranges::copy(each.expiries[1], std::back_inserter(expiries_[1]));
        std::ranges::copy(each.alerts, std::back_inserter(alerts_));
    }
    std::ranges::for_each(expiries_, std::ranges::sort);
    sortByRelease(alerts_);
}

/// Fires the timers of the records that nothing else has released, where the watermark ever gets to them. The block's
/// tally is of its own arrivals.
[[gnu::flatten]] RideOperator::Block RideOperator::settleBlock(Position begin, Settled& found) {
    Block block{{}, log_->start()};
    for (Position position = begin; position < std::min<std::size_t>(entries_.size(), begin + blockSize); ++position) {
        count(block.before, position);
        if (entries_[position].fate == RideFate::Kind::Waiting) {
            if (const std::size_t advance = firingOf(position); advance < log_->advanceCount()) {
                release(position, RideFate::Kind::Expired, static_cast<std::uint32_t>(advance));
                found.expiries.at(sideOf(roleOf(position))).push_back(links_[position]);
            }
        }
        if (entersState(position)) {
            block.lastRelease = std::max(block.lastRelease, settledAt(position));
        }
        if (isAlert(position)) {
            found.alerts.push_back(position);
        }
    }
    return block;
}

/// A timer fires with an advance of the watermark, so one set in the past waits for the next.
std::size_t RideOperator::firingOf(Position position) const {
    const EventTime timer = timerOf(position);
    return firstWhere(std::size_t{0}, log_->advanceCount(), [&](std::size_t index) {
        const WatermarkLog::Advance advance = log_->advance(index);
        return advance.watermark.covers(timer) && advance.moment.arrived > position;
    });
}

void RideOperator::release(Position position, RideFate::Kind fate, std::uint32_t link) {
    entries_.slot(position).fate = fate;
    links_.slot(position) = link;
}

} // namespace tidemark
