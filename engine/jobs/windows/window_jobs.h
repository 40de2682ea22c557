#pragma once

// The jobs with windows. Each is a choice of keys, measures and columns for the one window operator.

#include "engine/jobs/job_table.h"

namespace tidemark {

void runTaxiJob(Run& run, const JobContext& context);
void runCamerasJob(Run& run, const JobContext& context);
void runHourlyTipsJob(Run& run, const JobContext& context);
void runEventsJob(Run& run, const JobContext& context);

} // namespace tidemark
