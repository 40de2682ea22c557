#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace tidemark {

/// Random numbers without state: a draw is a hash of the seed, its purpose and a number, usually a record's, so neither
/// threads nor the order of drawing can change it.
class Draws {
public:
    constexpr Draws(std::uint64_t seed, std::string_view purpose) : stream_(mix(seed)) {
        for (const char letter : purpose) {
            stream_ = mix(stream_ + static_cast<unsigned char>(letter));
        }
    }

    [[nodiscard]] constexpr std::uint64_t bits(std::uint64_t number) const {
        return mix(stream_ + number * 0x9e3779b97f4a7c15ULL);
    }

    /// Uniform in [0, bound).
    [[nodiscard]] constexpr std::uint32_t below(std::uint64_t number, std::uint32_t bound) const {
        return static_cast<std::uint32_t>(((bits(number) >> 32U) * bound) >> 32U);
    }

    /// Uniform in [0, 1).
    [[nodiscard]] constexpr double unit(std::uint64_t number) const { return toUnit(bits(number)); }

    /// Normal, with mean 0 and deviation 1.
    [[nodiscard]] double normal(std::uint64_t number) const {
        const std::uint64_t first = bits(number);
        return std::sqrt(-2 * std::log(1 - toUnit(first))) * std::cos(2 * std::numbers::pi * toUnit(mix(first)));
    }

private:
    /// The finaliser of SplitMix64.
    static constexpr std::uint64_t mix(std::uint64_t value) {
        value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
        value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
        return value ^ (value >> 31U);
    }

    static constexpr double toUnit(std::uint64_t value) { return static_cast<double>(value >> 11U) * 0x1.0p-53; }

    std::uint64_t stream_;
};

} // namespace tidemark
