#include "engine/jobs/rides/ride_jobs.h"

#include "engine/base/text.h"
#include "engine/jobs/rides/ride_columns.h"
#include "engine/jobs/rides/ride_details.h"
#include "engine/jobs/rides/ride_output.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

/// Runs the operator, and accounts for the arrivals. Without windows, none is late.
const RideOperator& followRides(Run& run, RideTask::Kind kind, const JobContext& context) {
    const EventTable& table = run.dataset->table;
    RideTask task{kind, table.texts(columns::ride).ids, table.get<Column<std::uint8_t>>(columns::rideRole),
                  table.times(EventTable::time)};
    run.rides = std::make_shared<RideOperator>(std::move(task), run.watermarks, context.workers, context.progress);
    run.accounts.filtered = run.rides->tallyAt(run.watermarks->end()).filtered;
    run.accounts.counted = run.arrivals->size() - run.accounts.filtered;
    return *run.rides;
}

void addRideOutput(Run& run, std::string name, RideOutput::Shape shape, std::vector<Position> rows) {
    // While the input goes on, a record that still waits is no result yet.
    if (run.arrivals->openAt) {
        std::erase_if(rows, [&](Position position) { return run.rides->fateOf(position).settled.isNever(); });
    }
    run.outputs.push_back(
        std::make_shared<RideOutput>(std::move(name), shape, run.dataset, run.rides, std::move(rows)));
}

} // namespace

void runRideCleansingJob(Run& run, const JobContext& context) {
    const RideOperator& rides = followRides(run, RideTask::Kind::Filter, context);
    addRideOutput(run, "rides", RideOutput::Shape::Event, rides.emitters());
}

void runRidesAndFaresJob(Run& run, const JobContext& context) {
    const RideOperator& rides = followRides(run, RideTask::Kind::Join, context);
    addRideOutput(run, "rides_and_fares", RideOutput::Shape::Pair, rides.emitters());
    addRideOutput(run, "unmatched", RideOutput::Shape::Unmatched, rides.unpaired());
    if (rides.missedPairs() > 0) {
        run.notes.push_back(fmt::format(
            "The join lost {}: the watermark released a record before its partner arrived. Both are in unmatched. A "
            "longer --out-of-orderness keeps records waiting for longer.",
            countOf(rides.missedPairs(), "pair")));
    }
}

void runLongRidesJob(Run& run, const JobContext& context) {
    const RideOperator& rides = followRides(run, RideTask::Kind::Timeout, context);
    std::vector<Position> open = rides.unpaired();
    std::erase_if(open, [&](Position position) {
        return rides.roleOf(position) != RideRole::Start || rides.fateOf(position).alert;
    });
    addRideOutput(run, "long_rides", RideOutput::Shape::Start, rides.emitters());
    addRideOutput(run, "open_rides", RideOutput::Shape::Start, std::move(open));
    if (rides.missedPairs() > 0) {
        run.notes.push_back(fmt::format(
            "For {} that took two hours or less, the timer fired before the second record arrived, which raises a "
            "false alert. A longer --out-of-orderness makes timers wait for longer.",
            countOf(rides.missedPairs(), "ride")));
    }
}

std::string rideIdOf(const Run& run, Position position) {
    const unsigned input = run.rides->roleOf(position) == RideRole::Fare ? faresInput : ridesInput;
    std::pmr::monotonic_buffer_resource storage;
    return std::string(DetailsColumns(*run.dataset, input, 1, storage).add(run.arrivals->row(position)));
}

} // namespace tidemark
