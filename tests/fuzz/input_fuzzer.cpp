// Any bytes as an input file: every decoder, format and layout. The size of the blocks must not matter.

#include "tests/engine/ingest/oracles.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const std::string whole = tidemark::describeReading(bytes, {.threads = 1, .blockSize = 1 << 14});
    const std::string inPieces = tidemark::describeReading(bytes, {.threads = 1, .blockSize = 7 + size % 90});
    // How far a damaged file was read does depend on them.
    if (whole != inPieces && !(whole.starts_with("failed") && inPieces.starts_with("failed"))) {
        std::abort();
    }
    return 0;
}
