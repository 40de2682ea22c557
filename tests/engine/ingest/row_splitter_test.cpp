#include "engine/base/random.h"
#include "engine/ingest/formats/delimited.h"

#include <gtest/gtest.h>

namespace tidemark {

TEST(RowSplitter, readsBackWhatAnyQuotingWroteAndCutsOnlyBetweenRows) {
    const Draws draws(1, "rows");
    std::uint64_t next = 0;
    const auto below = [&](std::uint32_t bound) { return draws.below(next++, bound); };
    std::string text;
    std::vector<std::vector<std::string>> rows(500);
    std::vector<std::size_t> ends{0};
    for (std::vector<std::string>& row : rows) {
        const std::string_view letters = std::string_view("ab,\"\n").substr(0, 2 + below(4));
        row.resize(1 + below(20));
        for (std::string& field : row) {
            std::string written;
            for (std::uint32_t count = below(12); count > 0; --count) {
                field += letters[below(static_cast<std::uint32_t>(letters.size()))];
                written.append(field.back() == '"' ? 2 : 1, field.back());
            }
            const bool isQuoted = below(2) == 0 || field.find_first_of(",\"\n") != std::string::npos;
            text += (isQuoted ? '"' + written + '"' : written) + (&field == &row.back() ? '\n' : ',');
        }
        ends.push_back(text.size());
    }
    text.append(Piece::padding, '"');

    RowSplitter splitter(',');
    for (std::size_t row = 0; row < rows.size(); ++row) {
        splitter.split(std::string_view(text).substr(ends[row], ends.back() - ends[row]));
        ASSERT_EQ(splitter.all(), rows[row]);
        ASSERT_EQ(splitter.length(), ends[row + 1] - ends[row]);
        const std::size_t cut = ends[row] + below(static_cast<std::uint32_t>(splitter.length()));
        ASSERT_EQ(cutDelimited(std::string_view(text).substr(0, cut), {.delimiter = ','}), ends[row]);
    }
}

} // namespace tidemark
