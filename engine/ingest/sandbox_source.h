#pragma once

#include "engine/ingest/source.h"
#include "engine/settings/scenario.h"

namespace tidemark {

/// The records typed into the sandbox as the capture of a stream with shards from 0 to the highest used.
[[nodiscard]] std::shared_ptr<const Source> sandboxSource(const std::vector<SandboxRecord>& records);

} // namespace tidemark
