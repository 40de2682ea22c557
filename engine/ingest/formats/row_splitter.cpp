#include "engine/ingest/formats/byte_masks.h"
#include "engine/ingest/formats/delimited.h"

#include <algorithm>
#include <bit>

namespace tidemark {
namespace {

constexpr std::size_t maskWidth = 64;
static_assert(Piece::padding >= maskWidth);

/// A bit for each of the next 64 bytes that is one of the letters.
template <class... Letters>
inline std::uint64_t maskOf(const char* bytes, Letters... letters) {
    const auto quarter = [&](unsigned at) {
        const Bytes16 chunk = loadBytes16(bytes + at);
        return std::uint64_t{bitsOf(((chunk == static_cast<unsigned char>(letters)) | ...))} << at;
    };
    return quarter(0) | quarter(16) | quarter(32) | quarter(48);
}

/// The place of the first of the letters at or after `from`, or the text's size.
template <class... Letters>
std::size_t findAnyOf(std::string_view text, std::size_t from, Letters... letters) {
    for (; from < text.size(); from += maskWidth) {
        if (const std::uint64_t mask = maskOf(text.data() + from, letters...); mask != 0) {
            return std::min(from + std::countr_zero(mask), text.size());
        }
    }
    return text.size();
}

bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

struct QuotedField {
    enum class Ending { Proper, Improper, Unseen };

    Ending ending;
    std::size_t closingQuote = 0;
    std::size_t end = 0; ///< Of the delimiter or line end after it.
};

/// A quote at the very end of the text is proper only if nothing more can follow.
QuotedField quotedFieldAt(std::string_view text, std::size_t opening, char delimiter, bool complete) {
    const std::size_t limit = std::min(text.size(), opening + maxRecordBytes);
    for (std::size_t at = opening + 1; (at = findAnyOf(text.substr(0, limit), at, '"')) < limit; at += 2) {
        if (at + 1 < text.size() && text[at + 1] == '"') {
            continue;
        }
        const std::size_t end = std::min(text.find_first_not_of(delimiter == ' ' ? "" : " ", at + 1), text.size());
        if (end == text.size()) {
            return {complete ? QuotedField::Ending::Proper : QuotedField::Ending::Unseen, at, end};
        }
        const bool proper = text[end] == delimiter || isLineEnd(text[end]);
        return {proper ? QuotedField::Ending::Proper : QuotedField::Ending::Improper, at, end};
    }
    return {limit < text.size() ? QuotedField::Ending::Improper : QuotedField::Ending::Unseen};
}

bool opensField(std::string_view text, std::size_t quote, char delimiter) {
    while (quote > 0 && text[quote - 1] == ' ' && delimiter != ' ') {
        --quote;
    }
    return quote == 0 || text[quote - 1] == delimiter || isLineEnd(text[quote - 1]);
}

std::uint32_t lineEndsIn(std::string_view text) {
    std::uint32_t count = 0;
    for (std::size_t at = 0; (at = findAnyOf(text, at, '\n', '\r')) < text.size(); ++at) {
        count += text.substr(at, 2) == "\r\n" ? 0 : 1;
    }
    return count;
}

} // namespace

void RowSplitter::split(std::string_view text) {
    lines_ = 1;
    badQuote_ = false;
    fields_ = text.data();
    std::size_t count = 1;
    std::size_t end = text.size();
    for (std::size_t at = 0; at < end || at == 0; at += maskWidth) {
        if (starts_.size() < count + maskWidth + 1) {
            starts_.resize(2 * (count + maskWidth));
        }
        std::uint64_t delimiters = maskOf(fields_ + at, delimiter_);
        if (const std::uint64_t stops = maskOf(fields_ + at, '\n', '\r', '"'); stops != 0) {
            end = std::min(end, at + std::countr_zero(stops));
        }
        if (end - at < maskWidth) {
            delimiters &= (std::uint64_t{1} << (end - at)) - 1;
        }
        // Four at a time, needed or not, since the processor cannot foresee how many there are.
        for (std::uint32_t* const starts = starts_.data(); delimiters != 0;) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i, delimiters &= delimiters - 1) {
                starts[count] = static_cast<std::uint32_t>(at + std::countr_zero(delimiters | 1ULL << 63U) + 1);
                count += delimiters != 0 ? 1 : 0;
            }
        }
    }
    starts_[count] = static_cast<std::uint32_t>(end + 1);
    size_ = count;
    endAt(text, end < text.size() && text[end] == '"' ? splitQuoted(text) : end);
}

std::size_t RowSplitter::splitQuoted(std::string_view text) {
    unquoted_.clear();
    starts_.assign(1, 0);
    std::size_t end = 0;
    for (std::size_t at = 0; at == 0 || (end < text.size() && text[end] == delimiter_); at = end + 1) {
        const std::size_t first = delimiter_ == ' ' ? at : text.find_first_not_of(' ', at);
        if (first >= text.size() || text[first] != '"') {
            end = findAnyOf(text, at, delimiter_, '\n', '\r');
            unquoted_ += text.substr(at, end - at);
        } else if (const QuotedField field = quotedFieldAt(text, first, delimiter_, true);
                   field.ending == QuotedField::Ending::Proper) {
            std::string_view inside = text.substr(first + 1, field.closingQuote - first - 1);
            lines_ += lineEndsIn(inside);
            for (std::size_t quote = 0; (quote = findAnyOf(inside, 0, '"')) < inside.size();) {
                unquoted_ += inside.substr(0, quote + 1);
                inside.remove_prefix(quote + 2);
            }
            unquoted_ += inside;
            end = field.end;
        } else {
            badQuote_ = true;
            end = findAnyOf(text, first, '\n', '\r');
        }
        unquoted_ += delimiter_;
        starts_.push_back(static_cast<std::uint32_t>(unquoted_.size()));
    }
    size_ = starts_.size() - 1;
    fields_ = unquoted_.data();
    starts_.resize(starts_.size() + 2 * maskWidth);
    return end;
}

void RowSplitter::endAt(std::string_view text, std::size_t end) {
    text_ = {text.data(), end};
    length_ =
        std::min(text.size(), end + (end + 1 < text.size() && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1));
}

bool RowSplitter::isBlankFrom(std::size_t index) const {
    while (index < size_ && std::ranges::all_of((*this)[index], [](char letter) { return letter == '\t'; })) {
        ++index;
    }
    return index >= size_ && !badQuote_;
}

std::vector<std::string> RowSplitter::all() const {
    std::vector<std::string> fields;
    for (std::size_t i = 0; i < size_; ++i) {
        fields.emplace_back((*this)[i]);
    }
    return fields;
}

std::size_t cutDelimited(std::string_view text, const Layout& layout) {
    text.remove_suffix(text.ends_with('\r') ? 1 : 0); // A line feed may follow it.
    std::size_t whole = 0;
    for (std::size_t at = 0; at < text.size();) {
        std::size_t quote = text.find('"', at);
        while (quote != std::string_view::npos && !opensField(text, quote, layout.delimiter)) {
            quote = text.find('"', quote + 1);
        }
        const std::string_view unquoted = text.substr(at, quote - at);
        const auto lineEnd = std::find_if(unquoted.rbegin(), unquoted.rend(), isLineEnd);
        whole = lineEnd != unquoted.rend() ? at + (unquoted.rend() - lineEnd) : whole;
        if (quote == std::string_view::npos) {
            break;
        }
        const QuotedField field = quotedFieldAt(text, quote, layout.delimiter, false);
        if (field.ending == QuotedField::Ending::Unseen) {
            break;
        }
        at = field.ending == QuotedField::Ending::Proper ? field.end : findAnyOf(text, quote, '\n', '\r');
    }
    return whole;
}

} // namespace tidemark
