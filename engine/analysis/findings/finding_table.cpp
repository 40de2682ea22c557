// The table of findings. Each is looked for by its own file.

#include "engine/analysis/finding.h"

namespace tidemark {

std::vector<Finding> findingsOf(const Run& /*run*/, Progress& progress) {
    progress.check();
    return {};
}

} // namespace tidemark
