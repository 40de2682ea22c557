#include "engine/events/column.h"

#include <sys/mman.h>

#include <new>

namespace tidemark {

std::shared_ptr<void> allocateChunk(std::size_t bytes, bool busy) {
    // Mapped rather than taken from malloc, so that a freed chunk goes back to the system at once.
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    const bool huge = busy && bytes >= hugePage;
    const std::size_t mapped = bytes + (huge ? hugePage : 0);
    void* const base = ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) {
        throw std::bad_alloc();
    }
    void* start = base;
    if (std::size_t space = mapped; huge) {
        std::align(hugePage, bytes, start, space);
        ::madvise(start, bytes, MADV_HUGEPAGE);
    }
    return {start, [base, mapped](void*) { ::munmap(base, mapped); }};
}

} // namespace tidemark
