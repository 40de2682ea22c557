#pragma once

#include "engine/settings/scenario.h"

#include <span>
#include <string_view>

namespace tidemark {

/// A job's name and the defaults that it gives a scenario.
struct JobPreset {
    JobKind kind;
    std::string_view name; ///< As on the command line.
    std::string_view title;
    std::string_view summary;
    std::string_view demo; ///< The input that holds its synthetic data.
    Duration outOfOrderness;
    std::optional<WindowSpec> window; ///< Unset for a job without windows.
};

[[nodiscard]] std::span<const JobPreset> jobPresets();
[[nodiscard]] const JobPreset& presetOf(JobKind kind);
/// Throws UsageError, listing the jobs.
[[nodiscard]] JobKind jobNamed(std::string_view name);

} // namespace tidemark
