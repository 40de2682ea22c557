#pragma once

#include <cstdint>

namespace tidemark {

/// The most memory that this process may take: the machine's, or less under a container's or the shell's limit.
[[nodiscard]] std::uint64_t memoryLimit();

} // namespace tidemark
