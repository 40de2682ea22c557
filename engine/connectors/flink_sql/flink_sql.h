#pragma once

#include "engine/base/progress.h"
#include "engine/settings/scenario.h"

#include <string>
#include <vector>

namespace tidemark {

struct FlinkScript {
    std::string text;
    /// Settings that SQL cannot express, and what to do before running it. The text begins with them too.
    std::vector<std::string> notes;
};

/// A script that runs the scenario's job with Flink's built-in functions, and writes each result as CSV to a folder of
/// its name in `destination`, a folder or a URL. It looks at the start of input files, and contacts no stream:
/// `recorded`, if given, names a recording of the streams, which shows their fields. Throws Error.
[[nodiscard]] FlinkScript flinkSqlFor(const Scenario& scenario, const std::string& destination, Progress& progress,
                                      const InputSettings* recorded = nullptr);

} // namespace tidemark
