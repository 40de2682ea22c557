#pragma once

#include "engine/settings/scenario.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

/// Whether a folder or an archive holds this beside its data, as it does .DS_Store and _SUCCESS.
[[nodiscard]] bool isBesideData(const std::filesystem::path& relative);

/// The file that an input names, or those in the folder, by name. None for any other input. Scenario files that lie
/// in the folder are left out, since saving one must not change its own data.
[[nodiscard]] std::vector<std::filesystem::path> dataFilesAt(const std::string& input);

/// Hashes all of an input's bytes if they are at most `mostHashedBytes`, and otherwise that many of them, in stretches
/// spread evenly from the first byte to the last. Nothing if it has no files; only the size if one cannot be read.
[[nodiscard]] std::optional<Fingerprint> fingerprintOf(const std::string& input, std::uint64_t mostHashedBytes);

} // namespace tidemark
