#pragma once

#include "engine/events/cursor.h"
#include "engine/events/dictionary.h"
#include "engine/operators/window.h"

#include <cstdint>
#include <vector>

namespace tidemark {

/// One row for each window and key, ordered by the window's end, then by key.
struct WindowRows {
    /// The rows [begin, end) all belong to one window.
    struct Span {
        Window window;
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };

    std::vector<Span> spans;
    std::vector<KeyId> keys;
    std::vector<std::uint32_t> counts;
    std::vector<Position> openedBy;          ///< The row's first arrival.
    std::vector<std::vector<double>> values; ///< A column for each Measure; NaN where no record had a value.

    [[nodiscard]] static WindowRows empty(std::size_t measures) {
        return {.values = std::vector<std::vector<double>>(measures)};
    }

    [[nodiscard]] std::size_t size() const { return keys.size(); }
    [[nodiscard]] std::size_t bytes() const;

    /// The rows for which keep(window, row) holds.
    template <class Keep>
    [[nodiscard]] WindowRows where(Keep keep) const {
        WindowRows kept = empty(values.size());
        for (const Span& span : spans) {
            for (std::uint32_t begin = span.begin, row = begin; row <= span.end; ++row) {
                if (row == span.end || !keep(span.window, row)) {
                    if (row > begin) {
                        kept.append(span.window, *this, begin, row);
                    }
                    begin = row + 1;
                }
            }
        }
        return kept;
    }

    /// Adds rows [begin, end) of `other`, which belong to `window`.
    void append(const Window& window, const WindowRows& other, std::uint32_t begin, std::uint32_t end);
    void append(const WindowRows& other);
    /// Makes the rows added since the last span belong to `window`.
    void closeSpan(const Window& window);
};

} // namespace tidemark
