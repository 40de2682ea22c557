#include "tests/engine/support/scratch_folder.h"

#include "engine/base/atomic_file.h"
#include "engine/base/error.h"

#include <cstdlib>

namespace tidemark {

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "tidemark-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) {
        throw Error("Cannot create {}.", pattern);
    }
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
    writeFile(path_ / name, bytes);
    return path_ / name;
}

} // namespace tidemark
