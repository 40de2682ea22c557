#pragma once

#include "engine/ingest/reading/scan.h"

namespace tidemark {

/// Reads the sources as the plan says. Throws Error, or Ambiguity where it will not guess.
[[nodiscard]] Dataset readDataset(const std::vector<SourcePtr>& sources, const ReadPlan& plan,
                                  const InputSettings& settings, const ReadOptions& options, Progress& progress);

} // namespace tidemark
