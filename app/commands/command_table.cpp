// The table of subcommands. Each is made by its own file.

#include "app/commands/command.h"

namespace tidemark {

std::unique_ptr<Command> makeManualCommand();
std::unique_ptr<Command> makeGenerateCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeInspectCommand();
std::unique_ptr<Command> makeTraceCommand();

std::vector<CommandEntry> allCommands() {
    return {
        {"run", "Run a job or a saved scenario, and write its results.", makeRunCommand},
        {"generate", "Write synthetic taxi trips, rides and fares, or camera passages.", makeGenerateCommand},
        {"inspect", "Show the state at one moment of a run, and any record's text.", makeInspectCommand},
        {"trace", "Print the trace of a conformance scenario, as Flink gives it.", makeTraceCommand},
        {"manual", "Print the reference of these subcommands.", makeManualCommand},
    };
}

} // namespace tidemark
