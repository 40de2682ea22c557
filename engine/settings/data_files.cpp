#include "engine/settings/data_files.h"

#include "engine/base/error.h"
#include "engine/settings/scenario_file.h"

#include <algorithm>

namespace tidemark {

bool isBesideData(const std::filesystem::path& relative) {
    const auto isHidden = [](const std::filesystem::path& part) {
        return part != "." && part != ".." && (part.native().starts_with('.') || part.native().starts_with('_'));
    };
    return relative.native().ends_with(scenarioSuffix) || std::ranges::any_of(relative, isHidden);
}

std::vector<std::filesystem::path> dataFilesIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    try {
        for (std::filesystem::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
            if (isBesideData(entry->path().filename())) {
                entry.disable_recursion_pending();
            } else if (entry->is_regular_file()) {
                files.push_back(entry->path());
            }
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error("Cannot read the folder {}: {}.", folder.string(), error.code().message());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::filesystem::path> dataFilesAt(const std::string& input) {
    if (!isPathInput(input)) {
        return {};
    }
    if (std::error_code ignored; std::filesystem::is_regular_file(input, ignored)) {
        return {input};
    }
    try {
        return dataFilesIn(input);
    } catch (const Error&) {
        return {};
    }
}

} // namespace tidemark
