#include "engine/watermarks/watermark_log.h"

#include "engine/base/search.h"
#include "engine/watermarks/source_replay.h"

namespace tidemark {
namespace {

Cursor startOf(const Arrivals& arrivals) {
    return {arrivals.size() > 0 ? arrivals.time(0) : arrivals.openAt.value_or(ArrivalTime()), 0, false};
}

/// Long enough for the clock to close every processing-time window, even on a day of 25 hours.
Duration closingTime(const Scenario& scenario) {
    const WindowSpec window = scenario.window();
    const bool followsDays = !scenario.input.timeZone.isUtc() && window.size % 24h == 0ms;
    return window.kind == WindowSpec::Kind::None ? 0ms : window.size + (followsDays ? 1h : 0h);
}

} // namespace

struct WatermarkLog::Checkpoints {
    std::vector<SourceReplay> replays;
};

WatermarkLog::WatermarkLog(std::shared_ptr<const Arrivals> arrivals, const Scenario& scenario, Progress& progress)
    : arrivals_(std::move(arrivals)),
      rules_(std::make_shared<SourceRules>(arrivals_->shards, scenario.watermarks, scenario.outOfOrderness())),
      start_(startOf(*arrivals_)), followsClock_(scenario.replay.timeDomain == TimeDomain::Processing) {
    const Position size = arrivals_->size();
    progress.begin("Following watermarks", size);
    SourceReplay replay(*arrivals_, *rules_, start_);
    const auto note = [&](Cursor moment) {
        if (!followsClock_) {
            append({moment, replay.state().watermark()});
        }
        for (const auto& [shard, idle] : replay.state().statusChanges()) {
            statusChanges_.push_back({moment, shard, idle});
        }
    };

    // Checkpoints are spaced so that they cost about two bytes a record however many shards there are.
    const std::size_t spacing = std::max<std::size_t>(8192, 48 * (arrivals_->shards.size() + rules_->readers.size()));
    auto checkpoints = std::make_shared<Checkpoints>();
    checkpoints->replays.push_back(replay);
    for (std::size_t position = spacing; position < size; position += spacing) {
        replay.runUntil(arrivals_->momentOf(static_cast<Position>(position)), note);
        checkpoints->replays.push_back(replay);
        progress.advance(spacing);
    }
    checkpoints_ = std::move(checkpoints);

    const ArrivalTime lastArrival = size > 0 ? arrivals_->time(size - 1) : start_.time;
    if (arrivals_->openAt) {
        end_ = {std::max(*arrivals_->openAt, lastArrival), size, true};
        replay.runUntil(end_, note);
        return;
    }
    replay.runUntil(Cursor::never(), note);
    end_ = {std::max(replay.reached().time, lastArrival + (followsClock_ ? closingTime(scenario) : 0ms)), size, true};
    if (scenario.watermarks.drain) {
        end_.time = end_.time + std::max(scenario.watermarks.interval, 1ms);
        drain_ = end_;
        append({drain_, Watermark::max()});
    }
}

WatermarkLog::WatermarkLog(std::shared_ptr<const Arrivals> arrivals, const std::vector<Advance>& advances)
    : arrivals_(std::move(arrivals)), start_(startOf(*arrivals_)), end_{ArrivalTime::max(), arrivals_->size(), true} {
    for (const Advance& each : advances) {
        append(each);
    }
}

void WatermarkLog::append(const Advance& advance) {
    if (advance.watermark <= (watermarks_.empty() ? Watermark::min() : watermarks_.back())) {
        return;
    }
    // A shard's end and a tick can share a moment.
    if (!watermarks_.empty() && times_.back() == advance.moment.time && positions_.back() == advance.moment.arrived) {
        watermarks_.slot(watermarks_.size() - 1) = advance.watermark;
        return;
    }
    times_.append(advance.moment.time);
    positions_.append(advance.moment.arrived);
    watermarks_.append(advance.watermark);
}

std::size_t WatermarkLog::advancesAt(Cursor cursor) const {
    return firstWhere<std::size_t>(0, advanceCount(),
                                   [&](std::size_t index) { return advance(index).moment > cursor; });
}

Watermark WatermarkLog::at(Cursor cursor) const {
    if (followsClock_ && cursor < drain_) {
        cursor = std::min(cursor, end_);
        return {{cursor.time.ms - (cursor < arrivals_->cursorAt(cursor.time) ? 1 : 0)}};
    }
    const std::size_t count = advancesAt(cursor);
    return count == 0 ? Watermark::min() : watermarks_[count - 1];
}

Watermark WatermarkLog::metBy(Position position) const {
    return at(arrivals_->momentOf(position));
}

Cursor WatermarkLog::whenCovering(EventTime time) const {
    if (const ArrivalTime clock{time.ms}; followsClock_ && clock <= end_.time) {
        return std::max(start_, arrivals_->cursorAt(clock));
    }
    const auto index =
        firstWhere<std::size_t>(0, advanceCount(), [&](std::size_t i) { return watermarks_[i].covers(time); });
    return index == advanceCount() ? Cursor::never() : advance(index).moment;
}

SourceState WatermarkLog::stateAt(Cursor cursor) const {
    const std::vector<SourceReplay>& replays = checkpoints_->replays;
    SourceReplay replay =
        *(std::ranges::upper_bound(replays.begin() + 1, replays.end(), cursor, {}, &SourceReplay::reached) - 1);
    replay.runUntil(std::min(cursor, end_), [](Cursor) {});
    return replay.state();
}

std::optional<Cursor> WatermarkLog::tickAfter(Cursor cursor) const {
    cursor = std::max(cursor, start_);
    if (cursor >= end_) {
        return std::nullopt;
    }
    const Duration interval = rules_->settings.interval;
    Cursor tick;
    if (interval == 0ms && cursor.arrived > 0 && cursor == arrivals_->momentOf(cursor.arrived - 1)) {
        tick = {cursor.time, cursor.arrived, true};
    } else if (interval == 0ms && cursor.arrived < arrivals_->size()) {
        tick = {arrivals_->time(cursor.arrived), cursor.arrived + 1, true};
    } else {
        const bool isPastThisInstant = cursor >= arrivals_->cursorAt(cursor.time);
        tick =
            arrivals_->cursorAt(tickAtOrAfter(cursor.time + (isPastThisInstant ? 1ms : 0ms), std::max(interval, 1ms)));
    }
    return tick <= end_ ? std::optional(tick) : std::nullopt;
}

std::optional<Cursor> WatermarkLog::tickBefore(Cursor cursor) const {
    if (cursor <= start_) {
        return std::nullopt;
    }
    cursor = std::min(cursor, Cursor{end_.time + 1ms, end_.arrived, false});
    const Duration interval = rules_->settings.interval;
    const Position size = arrivals_->size();
    if (interval == 0ms && size > 0 && cursor.time <= arrivals_->time(size - 1)) {
        const auto tickOf = [&](Position position) { return Cursor{arrivals_->time(position), position + 1, true}; };
        const auto count = firstWhere<Position>(0, size, [&](Position position) { return tickOf(position) >= cursor; });
        return count > 0 ? std::optional(tickOf(count - 1)) : std::nullopt;
    }
    const Duration step = std::max(interval, 1ms);
    const Cursor tick = arrivals_->cursorAt(tickAtOrAfter(cursor.time, step) - step);
    return tick >= start_ ? std::optional(tick) : std::nullopt;
}

WatermarkLog::Sweep::Sweep(const WatermarkLog& log, Position first)
    : log_(&log),
      next_(firstWhere<std::size_t>(0, log.advanceCount(), [&](std::size_t i) { return log.positions_[i] > first; })) {}

void WatermarkLog::Sweep::catchUp(Position position) {
    if (log_->followsClock_) {
        current_ = {{log_->arrivals_->time(position).ms - 1}};
        return;
    }
    const std::size_t count = log_->advanceCount();
    next_ = firstNearWhere(next_, count, [&](std::size_t index) { return log_->positions_[index] > position; });
    current_ = next_ == 0 ? Watermark::min() : log_->watermarks_[next_ - 1];
    nextAt_ = next_ == count ? ~Position{0} : log_->positions_[next_];
}

} // namespace tidemark
