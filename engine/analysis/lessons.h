#pragma once

#include "engine/settings/settings.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// One of the guided scenarios in data/lessons, which are built into the executable.
struct LessonEntry {
    std::string name; ///< "01-first-watermark": its file's name without the ending.
    std::string title;
    std::string summary; ///< One sentence.
};

/// In the order in which to take them.
[[nodiscard]] std::span<const LessonEntry> allLessons();

/// The lesson as an ordinary scenario, to be opened paused at its cursor. The lesson panel finds its text in
/// Annotations::lesson. Throws UsageError for an unknown name.
[[nodiscard]] Scenario openLesson(std::string_view name);

} // namespace tidemark
