#pragma once

#include "engine/analysis/compare/window_differences.h"

namespace tidemark {

/// How the final rows of two runs' outputs of one name differ, whenever they were fired.
struct OutputDifference {
    std::string name;
    Both<std::uint64_t> rows{};
    /// The rows that the other lacks. Unset where the windows were compared instead.
    std::optional<Both<std::uint64_t>> unmatched;
};

[[nodiscard]] std::vector<OutputDifference> outputDifferences(const Run& a, const Run& b, Progress& progress);

} // namespace tidemark
