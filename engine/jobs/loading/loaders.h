#pragma once

#include "engine/ingest/read_plan.h"

namespace tidemark {

/// What the job reads. loaders.cpp has one line for each job. The settings must outlive the plan.
[[nodiscard]] ReadPlan readPlanFor(const InputSettings& settings);

[[nodiscard]] ReadPlan planTaxi(const InputSettings& settings);
[[nodiscard]] ReadPlan planCameras(const InputSettings& settings);
[[nodiscard]] ReadPlan planHourlyTips(const InputSettings& settings);
/// For the three jobs without windows.
[[nodiscard]] ReadPlan planRides(const InputSettings& settings);
[[nodiscard]] ReadPlan planEvents(const InputSettings& settings);

/// Whether a field gives taxi zones by name, not by id.
[[nodiscard]] bool holdsZoneNames(const Layout& layout, std::string_view field);

} // namespace tidemark
