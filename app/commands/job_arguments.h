#pragma once

#include "app/commands/command.h"

namespace tidemark {

/// "JOB INPUT... [OPTION...]" or "SCENARIO [OPTION...]", as every subcommand that takes a job has them.
class JobArguments {
public:
    void declare(Arguments& arguments);

    /// The validated scenario. Says on standard error if a saved scenario's data has changed.
    [[nodiscard]] Scenario scenario() const;

private:
    std::string job_;
    std::vector<std::string> inputs_;
    std::vector<SettingChange> changes_;
};

} // namespace tidemark
