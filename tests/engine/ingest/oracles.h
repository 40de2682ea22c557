#pragma once

// Checks that hold for any bytes. The property tests and the fuzz targets share them.

#include "engine/ingest/reading/scan.h"

#include <string>
#include <string_view>

namespace tidemark {

/// Reads the fields "time", "key" and "value" into columns of those names, and each whole record into "record".
[[nodiscard]] Dataset readTestInput(std::string_view bytes, const ReadOptions& options);

/// Everything that readTestInput() gives, with some records fetched again; or the message of its failure.
[[nodiscard]] std::string describeReading(std::string_view bytes, const ReadOptions& options);

/// Whether the quick paths for numbers and times decline a text or agree with the general ones to the last bit.
[[nodiscard]] bool quickValuesAgree(std::string_view text);

/// Whether the quick path for JSON and simdjson find the same in each line of a text.
[[nodiscard]] bool flatJsonAgrees(std::string_view lines);

} // namespace tidemark
