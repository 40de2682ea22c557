#pragma once

#include "engine/base/workers.h"
#include "engine/jobs/run.h"

namespace tidemark {

/// What a job's second stage works with, besides the run.
struct JobContext {
    Workers workers;
    Progress& progress;
    const Run* previous = nullptr; ///< An earlier run of the same dataset, if there is one.
};

/// Runs the job's operators over a run that has its arrivals and watermarks. It adds the outputs, any notes, and the
/// filtered, late and counted arrivals.
void runOperators(Run& run, const JobContext& context);

} // namespace tidemark
