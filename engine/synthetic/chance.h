#pragma once

#include "engine/base/random.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tidemark {

/// The random draws for one record, one after another. They depend on nothing but the record's number.
class Dice {
public:
    Dice(Draws draws, std::uint64_t record) : draws_(draws), next_(record << 10U) {}

    [[nodiscard]] double unit() { return draws_.unit(next_++); }
    [[nodiscard]] double between(double low, double high) { return low + (high - low) * unit(); }
    [[nodiscard]] std::uint32_t below(std::uint32_t bound) { return draws_.below(next_++, bound); }
    [[nodiscard]] bool chance(double probability) { return unit() < probability; }

    /// Bell-shaped with mean 0 and deviation 1, and never beyond 3.5. A tenth of the cost of a true normal draw.
    [[nodiscard]] double bell() {
        const std::uint64_t bits = draws_.bits(next_++);
        const std::uint64_t sum = (bits & 0xffffU) + (bits >> 16U & 0xffffU) + (bits >> 32U & 0xffffU) + (bits >> 48U);
        return (static_cast<double>(sum) / 0xffff - 2) * std::numbers::sqrt3;
    }

private:
    Draws draws_;
    std::uint64_t next_;
};

/// Divides [0, 1) among choices in proportion to their weights.
class Shares {
public:
    void add(double weight) { bounds_.push_back(bounds_.back() + weight); }

    [[nodiscard]] std::size_t choiceAt(double fraction) const {
        return std::upper_bound(bounds_.begin() + 1, bounds_.end() - 1, fraction * bounds_.back()) - bounds_.begin() -
               1;
    }

    /// choiceAt(), plus how far into that choice's share the fraction lies.
    [[nodiscard]] double positionAt(double fraction) const {
        const std::size_t choice = choiceAt(fraction);
        return static_cast<double>(choice) +
               (fraction * bounds_.back() - bounds_[choice]) / (bounds_[choice + 1] - bounds_[choice]);
    }

private:
    std::vector<double> bounds_{0};
};

/// How far through `count` records one lies, in [0, 1).
[[nodiscard]] inline double fractionOf(std::uint64_t index, std::uint64_t count) {
    return static_cast<double>(index) / static_cast<double>(count);
}

} // namespace tidemark
