#pragma once

namespace tidemark {

/// Runs the desktop app on the files that the command line names, and returns the exit status.
[[nodiscard]] int runDesktop(int argc, char** argv);

} // namespace tidemark
