#pragma once

#include "engine/settings/scenario.h"

#include <string>
#include <string_view>

namespace tidemark {

/// The trace of a conformance scenario, a line of JSON for each step: see tests/conformance/README.md. Only the ticks
/// are the script's; the sources and the window operator are those of every run. Throws Error.
[[nodiscard]] std::string traceOf(std::string_view scenarioJson, FlinkVersion flink);

} // namespace tidemark
