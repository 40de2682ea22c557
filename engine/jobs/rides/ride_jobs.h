#pragma once

#include "engine/jobs/job_table.h"

#include <string>

namespace tidemark {

void runRideCleansingJob(Run& run, const JobContext& context);
void runRidesAndFaresJob(Run& run, const JobContext& context);
void runLongRidesJob(Run& run, const JobContext& context);

/// The id of an arrival's ride, in a run of one of these jobs. It is read from disk.
[[nodiscard]] std::string rideIdOf(const Run& run, Position position);

} // namespace tidemark
