// The table of subcommands. Each is made by its own file.

#include "app/commands/command.h"

namespace tidemark {

std::vector<CommandEntry> allCommands() {
    return {};
}

} // namespace tidemark
