// The table of subcommands. Each is made by its own file.

#include "app/commands/command.h"

namespace tidemark {

std::unique_ptr<Command> makeGenerateCommand();

std::vector<CommandEntry> allCommands() {
    return {
        {"generate", "Write synthetic taxi trips, rides and fares, or camera passages.", makeGenerateCommand},
    };
}

} // namespace tidemark
