#pragma once

#include "app/commands/stream_arguments.h"

namespace tidemark {

/// "JOB INPUT... [OPTION...]" or "SCENARIO [OPTION...]", as every subcommand that takes a job has them.
class JobArguments {
public:
    void declare(Arguments& arguments);

    /// The validated scenario. Says on standard error if a saved scenario's data has changed.
    [[nodiscard]] Scenario scenarioAsGiven() const;
    /// The same, ready to load: its streams have been recorded. Call it before making a TerminalProgress.
    [[nodiscard]] Scenario scenario() const;

private:
    std::string job_;
    std::vector<std::string> inputs_;
    std::vector<SettingChange> changes_;
    StreamArguments streams_;
};

} // namespace tidemark
