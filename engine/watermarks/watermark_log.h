#pragma once

#include "engine/base/progress.h"
#include "engine/replay/arrivals.h"
#include "engine/watermarks/source_state.h"

#include <memory>
#include <optional>
#include <vector>

namespace tidemark {

/// What the first stage produces: every rise of the combined watermark and every change of status, with checkpoints
/// from which the state of the sources at any cursor is rebuilt. Immutable once built.
class WatermarkLog {
public:
    struct Advance {
        Cursor moment;
        Watermark watermark;
    };

    struct StatusChange {
        Cursor moment;
        ShardId shard = 0;
        bool idle = false;
    };

    /// Runs the first stage over all arrivals.
    WatermarkLog(std::shared_ptr<const Arrivals> arrivals, const Scenario& scenario, Progress& progress);
    /// A log of advances made elsewhere, by a trace's scripted ticks. It has no stateAt().
    WatermarkLog(std::shared_ptr<const Arrivals> arrivals, const std::vector<Advance>& advances);

    [[nodiscard]] const Arrivals& arrivals() const { return *arrivals_; }
    [[nodiscard]] const SourceRules& rules() const { return *rules_; }

    /// Before the first arrival.
    [[nodiscard]] Cursor start() const { return start_; }
    /// After everything, the drain included.
    [[nodiscard]] Cursor end() const { return end_; }
    /// When the drain lifts the watermark to its maximum; never() without one.
    [[nodiscard]] Cursor drain() const { return drain_; }
    /// In processing time the watermark is the clock, and the only advance listed is the drain.
    [[nodiscard]] bool followsClock() const { return followsClock_; }

    [[nodiscard]] std::size_t advanceCount() const { return watermarks_.size(); }
    [[nodiscard]] Advance advance(std::size_t index) const {
        return {{times_[index], positions_[index], true}, watermarks_[index]};
    }
    /// How many advances have happened at a cursor.
    [[nodiscard]] std::size_t advancesAt(Cursor cursor) const;
    [[nodiscard]] const std::vector<StatusChange>& statusChanges() const { return statusChanges_; }

    [[nodiscard]] Watermark at(Cursor cursor) const;
    /// The watermark that an arrival meets.
    [[nodiscard]] Watermark metBy(Position position) const;
    /// When the watermark first covers `time`; never() if it does not.
    [[nodiscard]] Cursor whenCovering(EventTime time) const;

    /// The sources as they stand at a cursor. The drain leaves them as they were. Valid while this log lives.
    [[nodiscard]] SourceState stateAt(Cursor cursor) const;
    /// The moment of the next periodic tick after a cursor, or of the last one before it, within the run.
    [[nodiscard]] std::optional<Cursor> tickAfter(Cursor cursor) const;
    [[nodiscard]] std::optional<Cursor> tickBefore(Cursor cursor) const;

    /// metBy() for positions that never fall, in constant time.
    class Sweep {
    public:
        Sweep(const WatermarkLog& log, Position first);

        [[nodiscard]] Watermark metBy(Position position) {
            if (position >= nextAt_) {
                catchUp(position);
            }
            return current_;
        }

    private:
        void catchUp(Position position);

        const WatermarkLog* log_;
        std::size_t next_ = 0;
        Position nextAt_ = 0;
        Watermark current_;
    };

private:
    struct Checkpoints;
    struct Stretch;

    /// Returns the replay that got furthest, which is near the last arrival.
    [[nodiscard]] Stretch followArrivals(const Workers& workers, Progress& progress);
    void takeOver(Stretch& stretch);
    void append(const Advance& advance);

    std::shared_ptr<const Arrivals> arrivals_;
    std::shared_ptr<const SourceRules> rules_;
    std::shared_ptr<Checkpoints> checkpoints_;
    Column<ArrivalTime> times_;
    Column<Position> positions_;
    Column<Watermark> watermarks_;
    std::vector<StatusChange> statusChanges_;
    Cursor start_;
    Cursor end_;
    Cursor drain_ = Cursor::never();
    bool followsClock_ = false;
};

} // namespace tidemark
