#pragma once

#include "ui/common/workbench.h"

#include <QStringList>

#include <string>
#include <vector>

namespace tidemark {

/// What to make of some files that were dropped or named.
struct FirstLook {
    Scenario scenario;         ///< With the job proposed. It has no inputs if there were only zone outlines.
    bool needsOptions = false; ///< The layout is no known one, or there is something to ask.
};

/// Paths become absolute, so that a scenario can be saved anywhere.
[[nodiscard]] std::vector<std::string> asInputs(const QStringList& names);

/// Reads the start of each input. Throws Error if one cannot be opened.
[[nodiscard]] FirstLook takeFirstLook(const std::vector<std::string>& inputs, const Workbench::Resolver& resolver,
                                      Progress& progress);

} // namespace tidemark
