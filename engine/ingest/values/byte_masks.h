#pragma once

// Sixteen bytes compared at once, with nothing beyond what every processor of an architecture has.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstdint>
#include <cstring>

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

} // namespace tidemark
