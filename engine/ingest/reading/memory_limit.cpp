#include "engine/ingest/reading/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace tidemark {

std::uint64_t memoryLimit() {
    std::uint64_t limit = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit given{}; ::getrlimit(resource, &given) == 0) {
            limit = std::min<std::uint64_t>(limit, given.rlim_cur);
        }
    }
    for (const char* const path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t bytes = 0; std::ifstream(path) >> bytes) {
            limit = std::min(limit, bytes);
        }
    }
    return limit;
}

} // namespace tidemark
