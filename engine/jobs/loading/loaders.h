#pragma once

#include "engine/ingest/read_plan.h"

namespace tidemark {

/// What a job reads. loaders.cpp has one line for each job.
struct JobLoader {
    JobKind job;
    /// The settings outlive the plan.
    ReadPlan (*plan)(const InputSettings& settings);
};

[[nodiscard]] const JobLoader& loaderOf(JobKind job);

[[nodiscard]] ReadPlan planTaxi(const InputSettings& settings);
[[nodiscard]] ReadPlan planCameras(const InputSettings& settings);
[[nodiscard]] ReadPlan planHourlyTips(const InputSettings& settings);
/// For the three jobs without windows.
[[nodiscard]] ReadPlan planRides(const InputSettings& settings);
[[nodiscard]] ReadPlan planEvents(const InputSettings& settings);

/// Whether a field gives taxi zones by name, not by id.
[[nodiscard]] bool holdsZoneNames(const Layout& layout, std::string_view field);

} // namespace tidemark
