#pragma once

// Which files an input stands for.

#include <filesystem>
#include <string>
#include <vector>

namespace tidemark {

/// Whether a folder or an archive holds this beside its data, as it does .DS_Store, _SUCCESS and a scenario.
[[nodiscard]] bool isBesideData(const std::filesystem::path& relative);

/// Those in the folder and its subfolders, by name. Throws Error if it cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> dataFilesIn(const std::filesystem::path& folder);

/// The file that an input names, or those in the folder. None for any other input, or a folder that cannot be read.
[[nodiscard]] std::vector<std::filesystem::path> dataFilesAt(const std::string& input);

} // namespace tidemark
