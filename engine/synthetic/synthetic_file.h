#pragma once

#include "engine/base/progress.h"
#include "engine/ingest/source.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace tidemark {

class AtomicFile;
class SyntheticLine;

/// How much to generate. The same recipe always gives the same bytes.
struct Recipe {
    std::uint64_t records = 0;
    std::uint64_t seed = 1;
};

/// A text file of which any line can be made on its own, on any thread.
struct SyntheticFile {
    std::string name;
    std::uint64_t lineCount = 0;
    std::function<void(std::uint64_t index, SyntheticLine& line)> writeLine;
};

/// Leaves it to the caller to commit `out`.
void writeSyntheticFile(const SyntheticFile& file, AtomicFile& out, Progress& progress);

/// The file's bytes, kept in memory.
[[nodiscard]] std::shared_ptr<const Source> storedSource(const SyntheticFile& file);

/// A JSON Lines file that takes no memory: spaces fill every line to `width` bytes, so an offset tells which lines to
/// make. No line may be longer.
[[nodiscard]] std::shared_ptr<const Source> paddedSource(SyntheticFile file, std::size_t width);

} // namespace tidemark
