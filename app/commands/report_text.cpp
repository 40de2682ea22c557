#include "app/commands/report_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

std::string terminalLine(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    return line;
}

} // namespace

void printLine(std::string_view text) {
    fmt::print("{}\n", terminalLine(text));
}

void printRemark(std::string_view text) {
    fmt::print(stderr, "{}\n", terminalLine(text));
}

void printTable(const std::vector<std::vector<std::string>>& rows, Columns columns) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += column > 0 && columns == Columns::Figures ? fmt::format("  {:>{}}", row[column], widths[column])
                                                              : fmt::format("  {:<{}}", row[column], widths[column]);
        }
        printLine(line);
    }
}

std::string jsonText(const nlohmann::ordered_json& json, int indent) {
    return json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

void printJson(const nlohmann::ordered_json& json) {
    fmt::print("{}\n", jsonText(json, 2));
}

} // namespace tidemark
