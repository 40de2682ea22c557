#include "engine/base/user_folders.h"

#include "engine/base/secret.h"

namespace tidemark {
namespace {

std::filesystem::path userFolder(const char* variable, const char* belowHome) {
    const std::filesystem::path chosen = environmentValue(variable);
    return (chosen.is_absolute() ? chosen : std::filesystem::path(environmentValue("HOME")) / belowHome) / "tidemark";
}

} // namespace

std::filesystem::path userDataFolder() {
    return userFolder("XDG_DATA_HOME", ".local/share");
}

std::filesystem::path userCacheFolder() {
    return userFolder("XDG_CACHE_HOME", ".cache");
}

} // namespace tidemark
