#include "engine/jobs/job_table.h"

#include "engine/jobs/rides/ride_jobs.h"
#include "engine/jobs/windows/window_jobs.h"

#include <map>

namespace tidemark {

void runOperators(Run& run, const JobContext& context) {
    static const std::map<JobKind, void (*)(Run&, const JobContext&)> jobs{
        {JobKind::Taxi, runTaxiJob},
        {JobKind::Cameras, runCamerasJob},
        {JobKind::HourlyTips, runHourlyTipsJob},
        {JobKind::RideCleansing, runRideCleansingJob},
        {JobKind::RidesAndFares, runRidesAndFaresJob},
        {JobKind::LongRides, runLongRidesJob},
        {JobKind::Events, runEventsJob},
    };
    jobs.at(run.scenario.input.job)(run, context);
}

} // namespace tidemark
