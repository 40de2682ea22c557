#include "engine/synthetic/chance.h"
#include "engine/synthetic/generators.h"
#include "engine/synthetic/synthetic_line.h"

#include <array>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::int64_t ordersStartMs = 1'717'405'200'000; // Monday 3 June 2024, 09:00.
constexpr int orderMinutes = 120;

/// A steady wave of orders, with a sale after 70 minutes.
Shares orderFlow() {
    Shares flow;
    for (int minute = 0; minute < orderMinutes; ++minute) {
        flow.add(1 + 0.3 * std::sin(minute / 9.0) + 1.4 * std::exp(-std::pow((minute - 74) / 5.0, 2)));
    }
    return flow;
}

void writeOrder(std::int64_t id, std::int64_t arrivalMs, Dice dice, SyntheticLine& line) {
    constexpr std::array<std::string_view, 10> regions{"europe",   "europe",   "europe", "europe", "americas",
                                                       "americas", "americas", "asia",   "asia",   "oceania"};
    // Phones are slower than browsers, and now and then lose their signal.
    const bool fromPhone = dice.chance(0.4);
    const std::int64_t delayMs = 20 + dice.below(!fromPhone ? 300 : dice.chance(0.04) ? 45'000 : 2500);
    line << R"({"timestamp":)" << std::max(ordersStartMs, arrivalMs - delayMs) << R"(,"arrival":)" << arrivalMs;
    line << R"(,"device":")" << (fromPhone ? "phone" : "browser");
    line << R"(","user":{"id":"u)" << SyntheticLine::Digits<3>{dice.below(400)};
    line << R"(","region":")" << regions[dice.below(regions.size())];
    line << R"("},"order":{"id":)" << id << R"(,"items":)" << 1 + dice.below(4);
    line << R"(,"amount":)" << asDollars(static_cast<std::int64_t>(3200 * std::exp(0.6 * dice.bell()))) << "}}";
}

} // namespace

SyntheticFile syntheticOrders(Recipe recipe) {
    const Draws draws(recipe.seed, "synthetic order");
    return {"synthetic-orders.jsonl", recipe.records,
            [=, flow = orderFlow()](std::uint64_t index, SyntheticLine& line) {
                const double minute = flow.positionAt(fractionOf(index, recipe.records));
                writeOrder(static_cast<std::int64_t>(index) + 1,
                           ordersStartMs + static_cast<std::int64_t>(minute * 60'000), Dice(draws, index), line);
            }};
}

} // namespace tidemark
