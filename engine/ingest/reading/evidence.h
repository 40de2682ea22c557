#pragma once

#include "engine/ingest/reading/planned_file.h"

#include <map>
#include <mutex>

namespace tidemark {

/// Settles whether dates have their day first, and which decimal mark numbers have, by looking through a file for
/// values that can be read in only one way, and failing that through the other files. Safe on any thread.
class Evidence {
public:
    /// Both must outlive it, as it must outlive the conventions that it gives.
    Evidence(const std::vector<PlannedFile>& files, Progress& progress) : files_(&files), progress_(&progress) {}

    [[nodiscard]] Conventions conventionsOf(std::size_t file);

private:
    /// 0 if a text says nothing, otherwise the value of the enumerator that it speaks for: 1 or 2.
    using Vote = unsigned (*)(std::string_view text);

    [[nodiscard]] unsigned verdict(std::size_t file, Vote vote);
    /// A bit for each enumerator that the file speaks for.
    [[nodiscard]] unsigned votesIn(std::size_t file, Vote vote);

    const std::vector<PlannedFile>* files_;
    Progress* progress_;
    std::mutex mutex_;
    std::map<std::pair<std::size_t, Vote>, unsigned> votes_;
};

} // namespace tidemark
