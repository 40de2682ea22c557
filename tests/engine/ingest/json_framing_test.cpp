#include "engine/base/random.h"
#include "engine/ingest/formats/json.h"

#include <gtest/gtest.h>

#include <array>

namespace tidemark {

TEST(JsonFraming, aValueEndsAtItsOwnBracketWhateverItsStringsHold) {
    const Draws draws(1, "framing");
    std::uint64_t next = 0;
    const auto below = [&](std::uint32_t bound) { return draws.below(next++, bound); };
    const std::function<std::string(unsigned)> value = [&](unsigned depth) {
        constexpr std::array<std::string_view, 6> awkward{"\\\"", "\\\\", "}", "]", "{", "["};
        const bool nests = depth == 0 || (depth < 3 && below(3) == 0);
        std::string inside;
        for (std::uint32_t count = below(5); count > 0; --count) {
            inside += nests ? "\"k\":" + value(depth + 1) + "," : std::string(below(70), 'x').append(awkward[below(6)]);
        }
        return nests ? "{" + inside + "\"z\":[]}" : '"' + inside + '"';
    };
    for (int i = 0; i < 2000; ++i) {
        const std::string text = value(0);
        ASSERT_EQ(jsonValueSize(text + "," + value(0)), text.size()) << text;
        ASSERT_EQ(jsonValueSize(std::string_view(text).substr(0, text.size() - 1)), std::string_view::npos) << text;
    }
}

} // namespace tidemark
