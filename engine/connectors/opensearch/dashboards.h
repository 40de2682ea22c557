#pragma once

#include "engine/jobs/run.h"

#include <string>

namespace tidemark {

/// Saved objects for OpenSearch Dashboards, as NDJSON: a dashboard with a map and four charts over the indices that a
/// taxi run exports under `prefix`, opening on the run's dates. Throws UsageError for another job.
[[nodiscard]] std::string dashboardsObjects(const Run& run, const std::string& prefix);

} // namespace tidemark
