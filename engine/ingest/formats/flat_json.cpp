#include "engine/ingest/formats/flat_json.h"

#include "engine/ingest/formats/byte_masks.h"
#include "engine/ingest/values/texts.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tidemark {
namespace {

/// The closing quote of the string that `at` is in; null if it has none before `end`.
inline const char* closingJsonQuote(const char* at, const char* end, bool& escaped) {
    while (at < end) {
        const Bytes16 bytes = loadBytes16(at);
        const std::uint32_t stops = bitsOf((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (stops == 0) {
            at += sizeof bytes;
            continue;
        }
        at += std::countr_zero(stops);
        if (*at == '"') {
            return at < end ? at : nullptr;
        }
        if (*at != '\\' || static_cast<unsigned char>(at[1]) < ' ') {
            return nullptr;
        }
        escaped = true;
        at += 2;
    }
    return nullptr;
}

/// The end of a number, or of a word such as true.
inline const char* endOfJsonToken(const char* at, const char* end) {
    const Bytes16 bytes = loadBytes16(at);
    at += std::countr_one(bitsOf(bytes - '-' <= '9' - '-'));
    while (*at != ',' && at < end && (isDigit(*at) || isLetter(*at) || *at == '+' || *at == '-' || *at == '.')) {
        ++at;
    }
    return at;
}

} // namespace

inline bool FlatJson::Gap::isAt(const char* at) const {
    const auto equal = [&](std::size_t offset) {
        return std::uint64_t{bitsOf(loadBytes16(at + offset) == loadBytes16(&text[offset]))} << offset;
    };
    return ((equal(0) | equal(16) | (size > 32 ? equal(32) : 0)) & bits) == bits;
}

bool FlatJson::read(std::string_view text, std::span<Cell> cells) {
    const char* at = text.data();
    const char* const end = at + text.size();
    if (text.size() < 2 || end[-1] != '}') {
        return false;
    }
    for (Gap* previous = &start_;;) {
        Gap* gap = previous->next;
        if ((gap == nullptr || !gap->isAt(at)) && (gap = findGap({at, end}, *previous)) == nullptr) {
            return previous != &start_ && std::all_of(at, end - 1, [](char letter) { return letter == ' '; });
        }
        const char* const value = at + gap->size;
        if (value >= end) {
            return false;
        }
        if (*value == '"') {
            bool escaped = false;
            at = closingJsonQuote(value + 1, end, escaped);
            if (at == nullptr || (escaped && gap->cell != Gap::unwanted)) {
                return false;
            }
            if (gap->cell != Gap::unwanted) {
                cells[gap->cell].set(Cell::Kind::Text, {value + 1, at});
            }
            ++at;
        } else if (at = endOfJsonToken(value, end); at == value) {
            return false;
        } else if (gap->cell != Gap::unwanted) {
            const std::string_view token(value, at);
            cells[gap->cell].set(*value == 'n' && token == "null" ? Cell::Kind::Missing : Cell::Kind::Token, token);
        }
        if (at + 1 == end) {
            return true;
        }
        previous = gap;
    }
}

FlatJson::Gap* FlatJson::findGap(std::string_view rest, Gap& previous) {
    constexpr std::size_t mostGaps = 2000;
    if (previous.otherNext != nullptr && previous.otherNext->isAt(rest.data())) {
        std::swap(previous.next, previous.otherNext);
        return previous.next;
    }
    std::size_t at = 0;
    const auto pass = [&](char letter) {
        at = rest.find_first_not_of(" \t", at);
        return at < rest.size() && rest[at++] == letter;
    };
    if (!pass(&previous == &start_ ? '{' : ',') || !pass('"')) {
        return nullptr;
    }
    bool escaped = false;
    const char* const keyEnd = closingJsonQuote(rest.data() + at, rest.end(), escaped);
    if (keyEnd == nullptr || escaped) {
        return nullptr;
    }
    const std::string_view key(rest.data() + at, keyEnd);
    at += key.size() + 1;
    if (!pass(':') || (at = rest.find_first_not_of(" \t", at)) > Gap::longest) {
        return nullptr;
    }
    auto found = known_.find(rest.substr(0, at));
    if (found == known_.end()) {
        const std::vector<std::string>& fields = selection_->fields;
        if (gaps_.size() == mostGaps || std::ranges::count(fields, key) > 1) {
            return nullptr;
        }
        const auto field = std::ranges::find(fields, key);
        Gap& gap = gaps_.emplace_back();
        gap.size = static_cast<std::uint32_t>(rest.copy(gap.text.data(), at));
        gap.bits = (std::uint64_t{1} << at) - 1;
        gap.cell = field != fields.end() ? static_cast<std::uint32_t>(field - fields.begin()) : Gap::unwanted;
        found = known_.emplace(std::string_view(gap.text.data(), at), &gap).first;
    }
    previous.otherNext = std::exchange(previous.next, found->second);
    return previous.next;
}

} // namespace tidemark
