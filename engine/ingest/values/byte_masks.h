#pragma once

// Sixteen bytes compared at once, with nothing beyond what every processor of an architecture has.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tidemark {

using Bytes16 = unsigned char __attribute__((vector_size(16)));
using Matches16 = signed char __attribute__((vector_size(16)));

[[nodiscard]] inline Bytes16 loadBytes16(const char* bytes) {
    Bytes16 loaded;
    std::memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/// A bit for each byte for which a comparison held.
[[nodiscard]] inline std::uint32_t bitsOf(Matches16 matches) {
#ifdef __SSE2__
    return static_cast<std::uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(matches)));
#else
    std::uint32_t bits = 0;
    for (unsigned i = 0; i < sizeof matches; ++i) {
        bits |= (matches[i] & 1U) << i;
    }
    return bits;
#endif
}

inline constexpr std::size_t maskWidth = 64;

/// A bit for each of the next 64 bytes that is one of the letters.
template <class... Letters>
[[nodiscard]] inline std::uint64_t maskOf(const char* bytes, Letters... letters) {
    const auto quarter = [&](unsigned at) {
        const Bytes16 chunk = loadBytes16(bytes + at);
        return std::uint64_t{bitsOf(((chunk == static_cast<unsigned char>(letters)) | ...))} << at;
    };
    return quarter(0) | quarter(16) | quarter(32) | quarter(48);
}

/// The bits from each opening quote up to, but without, its closing one. Each quote flips all bits from its own
/// upwards.
[[nodiscard]] constexpr std::uint64_t withinQuotes(std::uint64_t quotes, bool beginsWithin) {
    quotes ^= beginsWithin ? 1U : 0U;
    for (unsigned shift = 1; shift < maskWidth; shift *= 2) {
        quotes ^= quotes << shift;
    }
    return quotes;
}

/// Whether a text is ASCII and at most 16 bytes long. That many must be readable from its start.
[[nodiscard]] inline bool isShortAscii(std::string_view text) {
    return text.size() <= sizeof(Bytes16) &&
           (bitsOf(loadBytes16(text.data()) >= 0x80) & ((1U << text.size()) - 1)) == 0;
}

} // namespace tidemark
