#pragma once

#include "ui/common/workbench.h"

namespace tidemark {

/// Gives the window its streams: opening one, following it live, and sending a file to one.
void installStreams(Workbench& workbench);

} // namespace tidemark
