#include "engine/jobs/loading/loaders.h"

#include <map>

namespace tidemark {

ReadPlan readPlanFor(const InputSettings& settings) {
    static const std::map<JobKind, ReadPlan (*)(const InputSettings&)> planners{
        {JobKind::Taxi, planTaxi},           {JobKind::Cameras, planCameras},     {JobKind::HourlyTips, planHourlyTips},
        {JobKind::RideCleansing, planRides}, {JobKind::RidesAndFares, planRides}, {JobKind::LongRides, planRides},
        {JobKind::Events, planEvents},
    };
    return planners.at(settings.job)(settings);
}

} // namespace tidemark
