#pragma once

// Each of these has a file of its own and a line in finding_table.cpp, which gives it its code.

#include "engine/analysis/findings/survey.h"
#include "engine/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace tidemark {

using Detector = std::optional<Finding>(const RunSurvey&);

Detector findAllSilent;
Detector findEmptyShard;
Detector findFalseIdleness;
Detector findFutureTimestamp;
Detector findHotShard;
Detector findLateData;
Detector findPartialLate;
Detector findShardSkew;
Detector findSilentShard;
Detector findSpareReader;
Detector findStateGrowth;
Detector findTimeUnit;
Detector findTimeZone;
Detector findUnsortedInput;

} // namespace tidemark
