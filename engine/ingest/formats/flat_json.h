#pragma once

#include "engine/ingest/formats/record_parser.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <deque>

namespace tidemark {

/// The quick path for JSON objects without nesting. Records of one file repeat the text between their values, so it
/// only checks that the expected text is there and finds where each value ends. It takes no record that simdjson would
/// read differently, and leaves everything unusual to it.
class FlatJson {
public:
    /// The selection must outlive it.
    explicit FlatJson(const FieldSelection& selection) : selection_(&selection) {}

    /// False if the text is unusual; the cells may then hold anything. The text must be UTF-8, with Piece::padding
    /// readable bytes after it.
    [[nodiscard]] bool read(std::string_view text, std::span<Cell> cells);

private:
    /// The text from the end of one value to the start of the next, such as `, "speed": `.
    struct Gap {
        static constexpr std::size_t longest = 48;
        static constexpr std::uint32_t unwanted = ~0U;

        std::array<char, longest> text{};
        std::uint64_t bits = 0; ///< One for each byte of the text.
        std::uint32_t size = 0;
        std::uint32_t cell = unwanted;
        Gap* next = nullptr;      ///< The gap that followed it last,
        Gap* otherNext = nullptr; ///< and the different one before that.

        [[nodiscard]] bool isAt(const char* at) const;
    };

    /// The gap at the start of `rest` where it is not the expected one; null if there is none.
    Gap* findGap(std::string_view rest, Gap& previous);

    const FieldSelection* selection_;
    Gap start_;
    std::deque<Gap> gaps_;
    absl::flat_hash_map<std::string_view, Gap*> known_;
};

} // namespace tidemark
