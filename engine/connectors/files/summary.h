#pragma once

#include "engine/analysis/finding.h"

#include <string>
#include <vector>

namespace tidemark {

/// The text of summary.json.
[[nodiscard]] std::string summaryJson(const Run& run, const std::vector<Finding>& findings);

} // namespace tidemark
