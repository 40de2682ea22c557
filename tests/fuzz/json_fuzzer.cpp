// The quick path for JSON against simdjson.

#include "tests/engine/ingest/oracles.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (!tidemark::flatJsonAgrees(bytes)) {
        std::abort();
    }
    return 0;
}
