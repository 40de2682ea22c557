#pragma once

#include <filesystem>

namespace tidemark {

/// Tidemark's folders under XDG_DATA_HOME and XDG_CACHE_HOME. They may not exist yet.
[[nodiscard]] std::filesystem::path userDataFolder();
[[nodiscard]] std::filesystem::path userCacheFolder();

} // namespace tidemark
