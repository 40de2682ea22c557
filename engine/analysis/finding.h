#pragma once

#include "engine/jobs/run.h"
#include "engine/settings/settings.h"

#include <optional>
#include <string>
#include <vector>

namespace tidemark {

/// Something about a run that its owner should know.
struct Finding {
    enum class Severity { Info, Warning };

    std::string code;
    Severity severity = Severity::Info;
    std::string message;
    std::string fix;                    ///< In words, with the options to give.
    std::vector<SettingChange> changes; ///< What one click applies.
    std::optional<Cursor> moment;       ///< Where to see it.
};

} // namespace tidemark
