#include "engine/replay/arrivals.h"

#include "engine/base/search.h"
#include "engine/events/sorting.h"

namespace tidemark {

Cursor Arrivals::cursorAt(ArrivalTime instant) const {
    return {instant, firstWhere<Position>(0, size(), [&](Position position) { return time(position) > instant; }),
            true};
}

Position Arrivals::countBefore(EventTime instant, Position atLeast) const {
    return firstNearWhere<Position>(atLeast, size(),
                                    [&](Position index) { return eventTime(byEventTime[index]) >= instant; });
}

std::optional<Position> Arrivals::positionOf(Row wanted) const {
    for (Position position = rows.isIdentity() ? wanted : 0; position < size(); ++position) {
        if (row(position) == wanted) {
            return position;
        }
    }
    return std::nullopt;
}

void Arrivals::sortByArrival(const Workers& workers) {
    const bool arriveAtEventTime = !eventMs.empty() && &eventMs[0] == &arrivalMs[0];
    std::optional<SortedTimes> sorted = sortTimes(arrivalMs, workers);
    if (!sorted) {
        return;
    }
    arrivalMs = std::move(sorted->times);
    eventMs = arriveAtEventTime ? arrivalMs : gather(eventMs, sorted->from, workers);
    shardOf = gather(shardOf, sorted->from, workers);
    rows.values = rows.isIdentity() ? std::move(sorted->from) : gather(rows.values, sorted->from, workers);
}

void Arrivals::index(const Workers& workers) {
    workers.forEach(2, [&](std::size_t task, unsigned) {
        if (task == 0) {
            std::uint64_t older = 0;
            EventTime newest = EventTime::min();
            for (Position position = 0; position < size(); ++position) {
                older += eventTime(position) < newest ? 1 : 0;
                newest = std::max(newest, eventTime(position));
            }
            outOfOrder = older;
        } else {
            std::vector<std::uint32_t> records(shards.size());
            for (Position position = 0; position < size(); ++position) {
                ++records[shard(position)];
            }
            for (std::size_t id = 0; id < shards.size(); ++id) {
                shards[id].records = records[id];
            }
        }
    });
    byEventTime = outOfOrder == 0 ? Permutation() : Permutation{sortTimes(eventMs, workers)->from};
}

} // namespace tidemark
