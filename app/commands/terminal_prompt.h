#pragma once

#include "app/commands/terminal_progress.h"
#include "engine/base/secret.h"

namespace tidemark {

/// Asks on the terminal, without echo, while standard error is one. `terminal` must outlive the prompt.
[[nodiscard]] SecretPrompt terminalPrompt(TerminalProgress& terminal);

} // namespace tidemark
