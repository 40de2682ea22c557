#include "engine/ingest/values/numbers.h"

#include "engine/base/text.h"
#include "engine/ingest/values/texts.h"

#include <array>
#include <string>

namespace tidemark {
namespace {

bool skipPrefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// Skips a mark that sets three digits apart.
bool skipGroupMark(std::string_view& text, std::string_view usual) {
    for (const std::string_view mark : std::array<std::string_view, 5>{usual, " ", "'", "\u00a0", "\u202f"}) {
        std::string_view rest = text;
        if (skipPrefix(rest, mark) && std::min(rest.find_first_not_of("0123456789"), rest.size()) == 3) {
            text = rest;
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<double> readNumber(std::string_view text, DecimalMark mark) {
    text = trimmed(text);
    std::string plain;
    if (skipPrefix(text, "-") || skipPrefix(text, "\u2212")) {
        plain = "-";
    } else {
        skipPrefix(text, "+");
    }
    skipPrefix(text, "$");
    const bool comma = mark == DecimalMark::Comma;
    const auto takeDigits = [&] {
        const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
        plain += text.substr(0, count);
        text.remove_prefix(count);
        return count;
    };
    const bool leadingZero = text.starts_with('0');
    const std::size_t leading = takeDigits();
    while (leading >= 1 && leading <= 3 && !leadingZero && skipGroupMark(text, comma ? "." : ",")) {
        takeDigits();
    }
    if (skipPrefix(text, comma ? "," : ".")) {
        plain += '.';
        takeDigits();
    }
    double value = 0;
    const bool ended = text.empty() || lowered(text[0]) == 'e';
    return ended && readPlainNumber(plain.append(text), value) ? std::optional(value) : std::nullopt;
}

DecimalMark evidentDecimalMark(std::string_view text) {
    if (text.find_first_of(".,") == std::string_view::npos) {
        return DecimalMark::Auto;
    }
    const bool point = readNumber(text, DecimalMark::Point).has_value();
    if (point == readNumber(text, DecimalMark::Comma).has_value()) {
        return DecimalMark::Auto;
    }
    // 192.168.100.200 would read as a number in groups, but shows no decimal mark.
    return text.find(point ? '.' : ',') == std::string_view::npos ? DecimalMark::Auto
           : point                                                ? DecimalMark::Point
                                                                  : DecimalMark::Comma;
}

} // namespace tidemark
