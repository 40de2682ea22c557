#include "engine/ingest/layout.h"

#include <algorithm>

namespace tidemark {

std::vector<std::string_view> Layout::sampleOf(std::string_view field) const {
    const std::size_t column = std::ranges::find(fields, field) - fields.begin();
    std::vector<std::string_view> values;
    for (const std::vector<std::string>& row : sample) {
        if (column < row.size() && !row[column].empty()) {
            values.emplace_back(row[column]);
        }
    }
    return values;
}

} // namespace tidemark
