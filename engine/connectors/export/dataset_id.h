#pragma once

#include "engine/jobs/run.h"

#include <string>

namespace tidemark {

/// Sixteen hexadecimal digits that stand for the data that a run read. They follow the files' bytes, not their names or
/// order, and of the settings only --from and --until, which choose a part of the data.
[[nodiscard]] std::string datasetIdOf(const Run& run, Progress& progress);

} // namespace tidemark
