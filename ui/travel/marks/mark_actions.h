#pragma once

#include "ui/common/workbench.h"

#include <vector>

namespace tidemark {

/// Bookmarks the cursor, keeping the bookmarks in order of time.
void addBookmark(Requests& requests, const Snapshot& snapshot);
/// Travels to the first hit after the cursor, or says that there is none.
void travelToNextHit(Requests& requests, const Snapshot& snapshot, const std::vector<Breakpoint>& breakpoints);

/// Puts those, and travelling between bookmarks, in the Replay menu.
void installMarkActions(Workbench& workbench);

} // namespace tidemark
