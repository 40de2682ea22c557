#pragma once

#include "engine/connectors/flink_sql/inputs.h"

namespace tidemark::sql {

/// The time that the STRING expression `text` spells, or NULL. It covers the spellings that the field's first values
/// have or, without any, ISO 8601 and epoch numbers. Throws Error where it would have to guess.
[[nodiscard]] std::string parsedTime(const InputSettings& settings, const Input& input, const std::string& field,
                                     const std::string& text);

} // namespace tidemark::sql
