#include "engine/base/random.h"
#include "engine/connectors/files/number_text.h"

#include <gtest/gtest.h>

#include <array>
#include <limits>

namespace tidemark {
namespace {

template <class Number>
std::string textBy(char* (*write)(char*, Number), Number number) {
    std::array<char, 48> text{};
    return {text.data(), write(text.data(), number)};
}

TEST(NumberText, integersOfEveryLengthAreSpeltAsTheLibrarySpellsThem) {
    const Draws draws(1, "integers");
    std::vector<std::int64_t> numbers{0, std::numeric_limits<std::int64_t>::min()};
    for (std::int64_t power = 1; power < std::numeric_limits<std::int64_t>::max() / 10; power *= 10) {
        numbers.insert(numbers.end(), {power - 1, power, -power, 10 * power});
    }
    for (std::uint64_t i = 0; i < 100'000; ++i) {
        numbers.push_back(static_cast<std::int64_t>(draws.bits(i)) >> i % 64);
    }
    for (const std::int64_t number : numbers) {
        ASSERT_EQ(textBy(writeInteger, number), std::to_string(number));
    }
}

TEST(NumberText, numbersAreSpeltAsTheLibrarySpellsThem) {
    const Draws draws(1, "numbers");
    std::vector<double> numbers{0.0, -0.0, 1e-3, 1e-4, 1e-300, 999'999'999.999999, 1e9, 1e300, 0.1 + 0.2};
    for (std::uint64_t i = 0; i < 100'000; ++i) {
        const auto digits = static_cast<double>(static_cast<std::int64_t>(draws.bits(i)) >> (8 + i % 55));
        numbers.push_back(digits / std::pow(10.0, static_cast<double>(i % 9)));
    }
    for (const double number : numbers) {
        ASSERT_EQ(textBy(writeShortest, number), fmt::format("{}", number));
    }
}

} // namespace
} // namespace tidemark
