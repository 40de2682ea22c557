#pragma once

// Printing a subcommand's answer on standard output, and its remarks on standard error.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Control characters in users' text are shown as spaces, so that a key cannot steer the terminal.
void printLine(std::string_view text = {});
/// The same on standard error.
void printRemark(std::string_view text);

enum class Columns { Figures, Words };
/// The first row is the header. Figures are set to the right, but for the first column.
void printTable(const std::vector<std::vector<std::string>>& rows, Columns columns = Columns::Figures);

/// On one line for an indent of -1. Bytes that are not UTF-8 become the replacement character.
[[nodiscard]] std::string jsonText(const nlohmann::ordered_json& json, int indent);
void printJson(const nlohmann::ordered_json& json);

} // namespace tidemark
