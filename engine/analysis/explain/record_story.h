#pragma once

#include "engine/analysis/explain/record_explanation.h"

namespace tidemark {

/// Puts the facts about a record that arrived into words.
[[nodiscard]] Story storyOfArrival(const Run& run, const RecordExplanation& facts);

} // namespace tidemark
