#include "app/commands/terminal_prompt.h"

#include <fmt/core.h>
#include <unistd.h>

namespace tidemark {

SecretPrompt terminalPrompt(TerminalProgress& terminal) {
    return [&terminal](const std::string& account) {
        if (isatty(STDERR_FILENO) == 0) {
            return Secret();
        }
        terminal.hide();
        const char* typed = getpass(fmt::format("Password for {}: ", account).c_str());
        terminal.progress().check();
        return Secret(typed == nullptr ? "" : typed);
    };
}

} // namespace tidemark
