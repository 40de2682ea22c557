#pragma once

// Printing a subcommand's answer on standard output.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Control characters in users' text are shown as spaces, so that a key cannot steer the terminal.
void printLine(std::string_view text = {});
/// The first row is the header. The first column is set to the left, the others to the right.
void printTable(const std::vector<std::vector<std::string>>& rows);
void printJson(const nlohmann::ordered_json& json);

} // namespace tidemark
