#include "engine/jobs/loading/loaders.h"

#include "engine/base/error.h"
#include "engine/settings/job_presets.h"

namespace tidemark {

const JobLoader& loaderOf(JobKind job) {
    static const std::vector<JobLoader> loaders{
        {JobKind::Taxi, planTaxi},           {JobKind::Cameras, planCameras},     {JobKind::HourlyTips, planHourlyTips},
        {JobKind::RideCleansing, planRides}, {JobKind::RidesAndFares, planRides}, {JobKind::LongRides, planRides},
        {JobKind::Events, planEvents},
    };
    for (const JobLoader& loader : loaders) {
        if (loader.job == job) {
            return loader;
        }
    }
    throw Error("The job {} has no loader.", presetOf(job).name);
}

} // namespace tidemark
