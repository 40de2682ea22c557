#pragma once

#include "engine/analysis/finding.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

enum class FileFormat { Csv, JsonLines, GeoJson };

/// Throws an Error if `path` is one of the files that the run read.
void refuseToReplaceInput(const Run& run, const std::filesystem::path& path);

/// "csv", "jsonl" or "geojson". Throws UsageError.
[[nodiscard]] FileFormat fileFormatNamed(std::string_view name);

/// Writes a run's results, late.csv, rejected.csv and summary.json into a folder, and returns their paths. No file
/// appears until all are written, and none replaces an input.
std::vector<std::filesystem::path> writeRunFiles(const Run& run, const std::vector<Finding>& findings,
                                                 const std::filesystem::path& folder, FileFormat format,
                                                 Progress& progress);

/// Writes one result table.
void writeOutputFile(const Run& run, const Output& output, const std::filesystem::path& path, FileFormat format,
                     Progress& progress);

} // namespace tidemark
