#pragma once

#include "engine/base/progress.h"
#include "engine/watermarks/watermark_log.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace tidemark {

/// A ride that lasts longer raises an alert.
inline constexpr Duration longRideLimit = 2h;

/// What a record is to its ride.
enum class RideRole : std::uint8_t { Start, End, Fare };

/// What a ride operator is to do. Columns are indexed by Row.
struct RideTask {
    enum class Kind {
        Filter, ///< Passes on each record that has a ride.
        Join,   ///< Pairs each START with its fare.
        Timeout ///< Pairs each START with its END, and raises an alert where that takes too long.
    };

    Kind kind = Kind::Filter;
    Column<KeyId> rides;        ///< Small numbers, or noKey where a filter drops the record.
    Column<std::uint8_t> roles; ///< A RideRole.
    TimeColumn times;           ///< As written, whatever a fast clock makes of them.
};

/// What has happened up to a cursor. In the arrays, [0] counts STARTs and [1] their partners: fares or ENDs.
struct RideTally {
    std::uint32_t filtered = 0;
    std::uint32_t kept = 0;       ///< Filter only.
    std::uint32_t pairs = 0;      ///< STARTs that met their partner.
    std::uint32_t duplicates = 0; ///< Came while a record of the same ride and role was waiting.
    std::uint32_t alerts = 0;     ///< Timeout only.
    std::uint32_t emitted = 0;    ///< Rows of the job's first output: kept records, pairs or alerts.
    std::array<std::uint32_t, 2> waiting{};
    std::array<std::uint32_t, 2> expired{}; ///< Released by their timer, without a partner.

    /// The records in state. Each has one timer.
    [[nodiscard]] std::uint32_t stateSize() const { return waiting[0] + waiting[1]; }

    friend bool operator==(const RideTally&, const RideTally&) = default;
};

/// What became of one arrival, by the end of the run.
struct RideFate {
    enum class Kind : std::uint8_t {
        Filtered,
        Kept,
        Paired,    ///< It met `partner`. The kinds below this leave a record alone.
        Duplicate, ///< It gave way to `partner`, a record of the same ride and role.
        Expired,   ///< Its timer fired before a partner came.
        Waiting    ///< It is still in state.
    };

    Kind kind = Kind::Filtered;
    std::optional<Position> partner;
    Cursor settled;     ///< When that happened; never() while it waits.
    bool alert = false; ///< It is the START of a long ride.
};

/// The second stage for the jobs without windows. The first of a ride's two records waits in state, with an event-time
/// timer, until the other arrives or the timer fires. Immutable, and safe on any thread.
class RideOperator {
public:
    RideOperator(RideTask task, std::shared_ptr<const WatermarkLog> log, const Workers& workers, Progress& progress);

    [[nodiscard]] const RideTask& task() const { return task_; }
    [[nodiscard]] const WatermarkLog& log() const { return *log_; }
    [[nodiscard]] RideRole roleOf(Position position) const {
        return static_cast<RideRole>(task_.roles[log_->arrivals().row(position)]);
    }
    /// How long after its event time a record's timer is set for: two hours, or the widest gap between a START's time
    /// and its fare's.
    [[nodiscard]] Duration patience() const { return patience_; }
    [[nodiscard]] EventTime timerOf(Position position) const {
        return log_->arrivals().eventTime(position) + patience_;
    }
    /// The pairs that came apart because a timer fired before the partner arrived, though its time was close enough.
    [[nodiscard]] std::uint32_t missedPairs() const { return missedPairs_; }

    /// Of a record that was paired.
    [[nodiscard]] Position partnerOf(Position position) const { return links_[position]; }

    /// These take microseconds.
    [[nodiscard]] RideTally tallyAt(Cursor cursor) const;
    [[nodiscard]] RideFate fateOf(Position position) const;
    /// The moment at which row `index` of the job's first output is emitted, in the order of emission. With
    /// tallyAt(cursor).emitted it steps from one emission to the next. `index` is below tallyAt(log().end()).emitted.
    [[nodiscard]] Cursor emission(std::uint32_t index) const;

    /// The records in state at a cursor, in order of arrival, until `visit` returns false.
    void forEachWaiting(Cursor cursor, const std::function<bool(Position)>& visit) const;
    /// The first of them, up to `limit`. With `role`, only those.
    [[nodiscard]] std::vector<Position> waitingAt(Cursor cursor, std::size_t limit,
                                                  std::optional<RideRole> role = {}) const;
    /// The STARTs of long rides in the order of their alerts. The first tallyAt(cursor).alerts have been raised.
    [[nodiscard]] const std::vector<Position>& alerts() const { return alerts_; }
    /// The END of an alerted ride, even if it came after the timer had fired.
    [[nodiscard]] std::optional<Position> endOfAlert(Position start) const;
    /// An arrival for each row of the job's first output, in the order of emission. Of a pair, it is the second.
    [[nodiscard]] std::vector<Position> emitters() const;
    /// The records that entered state and never met a partner, in the order in which they left it.
    [[nodiscard]] std::vector<Position> unpaired() const;

private:
    class Sweep;
    struct Settled;

    static constexpr Position blockSize = 1024;

    /// What an arrival did on the spot.
    enum class Step : std::uint8_t { Filtered, Kept, Waits, Pairs, Replaces, Ignored };

    struct Entry {
        Step step = Step::Filtered;
        RideFate::Kind fate = RideFate::Kind::Filtered;
    };

    /// A stretch of positions, so that a question about one cursor reads one stretch.
    struct Block {
        RideTally before;   ///< Of the arrivals before it, as if no timer fired.
        Cursor lastRelease; ///< After this none of its records is in state.
    };

    [[nodiscard]] static constexpr std::size_t sideOf(RideRole role) { return role == RideRole::Start ? 0 : 1; }

    void pairRides(const Column<KeyId>& rides, const Workers& workers);
    void settle(const Workers& workers);
    [[nodiscard]] Block settleBlock(Position begin, Settled& found);
    [[nodiscard]] std::size_t firingOf(Position position) const;
    void release(Position position, RideFate::Kind fate, std::uint32_t link);
    void sortByRelease(std::vector<Position>& positions) const;
    void count(RideTally& tally, Position position) const;
    [[nodiscard]] bool entersState(Position position) const {
        return entries_[position].step == Step::Waits || entries_[position].step == Step::Replaces;
    }
    [[nodiscard]] Cursor settledAt(Position position) const;
    [[nodiscard]] bool isAlert(Position position) const;

    RideTask task_;
    std::shared_ptr<const WatermarkLog> log_;
    Duration patience_ = longRideLimit;
    EventTime newest_ = EventTime::min();
    std::uint32_t missedPairs_ = 0;

    Column<Entry> entries_;
    Column<std::uint32_t> links_; ///< The partner's position, or the advance of the watermark that fired the timer.
    std::vector<Block> blocks_;
    std::array<std::vector<std::uint32_t>, 2> expiries_; ///< By side, the advance of each timer that fired, in order.
    std::vector<Position> alerts_;
    std::vector<std::pair<Position, Position>> endsAfterAlerts_; ///< A START and its END, in order.
};

} // namespace tidemark
