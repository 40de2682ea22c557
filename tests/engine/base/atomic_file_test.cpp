#include "engine/base/atomic_file.h"
#include "tests/engine/support/scratch_folder.h"

#include <gtest/gtest.h>

namespace tidemark {

TEST(AtomicFile, writesThroughASymbolicLink) {
    const ScratchFolder folder;
    const std::string target = folder.write("target", "old");
    create_symlink(target, folder.path() / "link");
    writeFile(folder.path() / "link", "new");
    EXPECT_TRUE(is_symlink(folder.path() / "link"));
    EXPECT_EQ(readFile(target), "new");
}

TEST(AtomicFile, leavesNothingBehindIfItIsPreparedButNotCommitted) {
    const ScratchFolder folder;
    const std::string path = folder.write("file", "old");
    {
        AtomicFile file(path);
        file.write("new");
        file.prepare();
    }
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

} // namespace tidemark
