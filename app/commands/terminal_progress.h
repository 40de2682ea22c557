#pragma once

#include "engine/base/progress.h"

#include <thread>

namespace tidemark {

/// While it lives, Ctrl-C and SIGTERM cancel its Progress, and a terminal on standard error shows that progress on one
/// line. A second signal ends the process at once.
class TerminalProgress {
public:
    TerminalProgress();
    TerminalProgress(const TerminalProgress&) = delete;
    TerminalProgress& operator=(const TerminalProgress&) = delete;
    ~TerminalProgress();

    [[nodiscard]] Progress& progress() { return progress_; }
    /// Clears the line and stops drawing it, before something else is printed.
    void hide();

private:
    Progress progress_;
    std::jthread painter_;
};

} // namespace tidemark
