// What a RideOperator tells once it is built; ride_sweep.cpp builds it.

#include "engine/operators/ride_operator.h"

#include "engine/base/search.h"

#include <algorithm>
#include <utility>

namespace tidemark {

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
    RideTally tally = blocks_[arrived / blockSize].before;
    for (Position position = arrived - arrived % blockSize; position < arrived; ++position) {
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
    auto position = static_cast<Position>(block * blockSize);
    while (tally.emitted <= index) {
        count(tally, position++);
    }
    return log_->arrivals().momentOf(position - 1);
}

void RideOperator::forEachWaiting(Cursor cursor, const std::function<bool(Position)>& visit) const {
    const Position arrived = std::min(cursor.arrived, log_->arrivals().size());
    for (Position begin = 0; begin < arrived; begin += blockSize) {
        if (blocks_[begin / blockSize].lastRelease <= cursor) {
            continue;
        }
        for (Position position = begin; position < std::min(arrived, begin + blockSize); ++position) {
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
    // Without a branch, which could not be foreseen: each position is written, and the next overwrites one not wanted.
    std::vector<Position> positions(tallyAt(log_->end()).emitted);
    const Step emits = task_.kind == RideTask::Kind::Filter ? Step::Kept : Step::Pairs;
    for (Position position = 0, count = 0; count < positions.size(); ++position) {
        positions[count] = position;
        count += entries_[position].step == emits ? 1 : 0;
    }
    return positions;
}

std::vector<Position> RideOperator::unpaired() const {
    std::vector<Position> positions;
    for (Position position = 0; position < entries_.size(); ++position) {
        if (entries_[position].fate > RideFate::Kind::Paired && entersState(position)) {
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
