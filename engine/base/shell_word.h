#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// The text as one word of a shell command.
[[nodiscard]] std::string shellWord(std::string_view text);

} // namespace tidemark
