#pragma once

// A run's watermark and window settings as text to paste into a Flink job.

#include "engine/jobs/run.h"

#include <string>

namespace tidemark {

/// For a run with tumbling, sliding or session windows, and with `outOfOrderness` in place of its own.
[[nodiscard]] std::string flinkJavaSettings(const Run& run, Duration outOfOrderness);
[[nodiscard]] std::string flinkSqlSettings(const Run& run, Duration outOfOrderness);

} // namespace tidemark
