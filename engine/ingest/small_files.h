#pragma once

// Side files, such as monitors and zones, read whole with the same formats and compressions as any input.

#include <string>
#include <vector>

namespace tidemark {

struct SmallTable {
    std::vector<std::string> fields;            ///< "column1" and so on if there is no header. See foldName().
    std::vector<std::vector<std::string>> rows; ///< A text for each field; empty where it is missing.
};

/// Throws Error, also for a malformed row.
[[nodiscard]] SmallTable readSmallTable(const std::string& path, const std::string& encoding = {});

struct UnpackedFile {
    std::string name; ///< The path, followed for an archive's member by "/" and its name.
    std::string bytes;
};

/// The decompressed bytes of a file, or of each file in a zip archive or a folder. Throws Error.
[[nodiscard]] std::vector<UnpackedFile> unpackFiles(const std::string& path);

} // namespace tidemark
