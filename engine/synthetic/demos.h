#pragma once

#include "engine/ingest/source.h"

#include <memory>
#include <string_view>
#include <vector>

namespace tidemark {

/// The synthetic files that an input such as "demo:taxi" stands for. Throws UsageError, listing the demos.
[[nodiscard]] std::vector<std::shared_ptr<const Source>> demoSources(std::string_view input);

} // namespace tidemark
