#include "engine/connectors/files/table_format.h"

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

namespace tidemark {
namespace {

enum class Dialect { Csv, Json };

/// Room for any cell but a text, and for the fixed-size copies that overshoot a short one.
constexpr std::size_t cellRoom = 48;

/// Whether a text can be written as it is, in CSV and between JSON's quotes alike.
bool needsNoEscape(std::string_view text) {
    static constexpr auto special = [] {
        std::array<bool, 256> table{};
        std::fill_n(table.begin(), ' ', true);
        table[','] = table['"'] = table['\\'] = true;
        return table;
    }();
    bool found = false;
    for (const char letter : text) {
        found |= special[static_cast<unsigned char>(letter)];
    }
    return !found;
}

bool looksLikeFormula(std::string_view text) {
    if (text.empty() || text[0] > '@' || std::string_view("=+-@\t\r").find(text[0]) == std::string_view::npos) {
        return false;
    }
    const bool isSigned = text[0] == '-' || text[0] == '+';
    return !isSigned || text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

std::string escapedText(std::string_view text, Dialect dialect) {
    if (dialect == Dialect::Json) {
        return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos;
    std::string cell = std::string(quoted ? "\"" : "") + (looksLikeFormula(text) ? "'" : "");
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted ? cell + '"' : cell;
}

/// The shortest text that reads back as a finite number. Coordinates and amounts have at most six decimals, and are
/// spelt from a count of millionths: with 15 digits or fewer, no other text that short gives the same double.
char* writeShortest(char* out, double number) {
    constexpr std::uint32_t million = 1'000'000;
    const double size = std::abs(number);
    const bool isModest = size == 0 || (size >= 1e-3 && size < 1e9);
    const auto millionths = static_cast<std::uint64_t>(isModest ? std::llrint(size * million) : 0);
    if (static_cast<double>(millionths) / million != size) {
        return fmt::format_to(out, FMT_COMPILE("{}"), number);
    }
    *out = '-';
    out += std::signbit(number) ? 1 : 0;
    char* const point = std::to_chars(out, out + cellRoom - 1, static_cast<std::uint32_t>(millionths / million)).ptr;
    const auto fraction = static_cast<std::uint32_t>(millionths % million);
    if (fraction == 0) {
        return point;
    }
    // The added million keeps the leading zeros, and its 1 makes way for the point.
    char* end = std::to_chars(point, point + 7, million + fraction).ptr;
    *point = '.';
    while (end[-1] == '0') {
        --end;
    }
    return end;
}

/// Spells the cells of one column of one batch. Times repeat down a column, so it remembers the last integer's text.
class CellSpeller {
public:
    CellSpeller(OutputColumn::Type type, const RowBatch::Cells& cells, Dialect dialect, const TimeZone& zone)
        : type_(type), dialect_(dialect), zone_(zone), texts_(std::get_if<RowBatch::Texts>(&cells)),
          integers_(std::get_if<RowBatch::Integers>(&cells)), numbers_(std::get_if<RowBatch::Numbers>(&cells)) {
        remember(RowBatch::missing);
    }

    /// At most how many bytes the column takes, beyond cellRoom for each cell.
    [[nodiscard]] std::size_t textRoom(std::size_t row) const {
        constexpr std::size_t longestEscape = 6;
        return texts_ != nullptr ? (*texts_)[row].size() * longestEscape : 0;
    }

    char* write(char* out, std::size_t row) {
        if (texts_ != nullptr) {
            return writeText(out, (*texts_)[row]);
        }
        if (numbers_ != nullptr) {
            const double number = (*numbers_)[row];
            return std::isfinite(number) ? writeShortest(out, number) : writeUnusual(out, number);
        }
        const std::int64_t integer = (*integers_)[row];
        if (type_ == OutputColumn::Type::Integer && integer != RowBatch::missing) {
            return std::to_chars(out, out + cellRoom, integer).ptr;
        }
        if (integer != last_) {
            remember(integer);
        }
        std::memcpy(out, lastText_.data(), cellRoom);
        return out + lastSize_;
    }

private:
    char* writeText(char* out, std::string_view text) const {
        if (!needsNoEscape(text) || looksLikeFormula(text)) {
            return std::ranges::copy(escapedText(text, dialect_), out).out;
        }
        const std::size_t quote = dialect_ == Dialect::Json ? 1 : 0;
        *out = '"';
        out = std::ranges::copy(text, out + quote).out;
        *out = '"';
        return out + quote;
    }

    char* writeUnusual(char* out, double number) const {
        if (dialect_ == Dialect::Json) {
            return fmt::format_to(out, "null");
        }
        return std::isnan(number) ? out : fmt::format_to(out, "{}", number);
    }

    void remember(std::int64_t integer) {
        char* const begin = lastText_.data();
        char* end = nullptr;
        if (integer == RowBatch::missing) {
            end = writeUnusual(begin, std::nan(""));
        } else if (type_ == OutputColumn::Type::ReadableTime) {
            end = writeText(begin, zone_.format(integer));
        } else if (type_ == OutputColumn::Type::Flag) {
            end = fmt::format_to(begin, "{}", integer != 0);
        } else if (type_ == OutputColumn::Type::Cents) {
            end = fmt::format_to(begin, FMT_COMPILE("{}{}.{:02}"), integer < 0 ? "-" : "", std::abs(integer) / 100,
                                 std::abs(integer) % 100);
        } else {
            end = std::to_chars(begin, begin + cellRoom, integer).ptr;
        }
        last_ = integer;
        lastSize_ = static_cast<std::size_t>(end - begin);
    }

    OutputColumn::Type type_;
    Dialect dialect_;
    TimeZone zone_;
    const RowBatch::Texts* texts_;
    const RowBatch::Integers* integers_;
    const RowBatch::Numbers* numbers_;
    std::int64_t last_ = 0;
    std::array<char, cellRoom> lastText_{};
    std::size_t lastSize_ = 0;
};

/// A line for each row: each cell after its column's prefix, then the line's end.
class LineFormat final : public TableFormat {
public:
    LineFormat(std::vector<OutputColumn> columns, const TimeZone& zone, Dialect dialect)
        : columns_(std::move(columns)), zone_(zone), dialect_(dialect) {
        for (const OutputColumn& column : columns_) {
            const std::string comma = prefixes_.empty() ? "" : ",";
            const std::string name = escapedText(column.name, dialect);
            prefixes_.push_back(dialect == Dialect::Csv ? comma
                                                        : fmt::format("{}{}:", comma.empty() ? "{" : ",", name));
            names_ += comma + name;
            lineRoom_ += prefixes_.back().size() + cellRoom + 2;
        }
    }

    [[nodiscard]] std::string header() const override { return dialect_ == Dialect::Csv ? names_ + "\n" : ""; }

    void format(const RowBatch& batch, std::string& text) const override {
        std::vector<CellSpeller> spellers;
        for (std::size_t column = 0; column < batch.columns.size(); ++column) {
            spellers.emplace_back(columns_[column].type, batch.columns[column], dialect_, zone_);
        }
        std::size_t used = 0;
        for (std::size_t row = 0; row < batch.size; ++row) {
            std::size_t room = used + lineRoom_;
            for (const CellSpeller& speller : spellers) {
                room += speller.textRoom(row);
            }
            if (text.size() < room) {
                text.resize(room + room / 8 + 4096);
            }
            used = static_cast<std::size_t>(writeLine(text.data() + used, spellers, row) - text.data());
        }
        text.resize(used);
    }

private:
    char* writeLine(char* out, std::vector<CellSpeller>& spellers, std::size_t row) const {
        if (dialect_ == Dialect::Csv) {
            for (CellSpeller& speller : spellers) {
                out = speller.write(out, row);
                *out++ = ',';
            }
            out[-1] = '\n';
            return out;
        }
        for (std::size_t column = 0; column < spellers.size(); ++column) {
            out = spellers[column].write(std::ranges::copy(prefixes_[column], out).out, row);
        }
        return std::copy_n("}\n", 2, out);
    }

    std::vector<OutputColumn> columns_;
    TimeZone zone_;
    Dialect dialect_;
    std::vector<std::string> prefixes_;
    std::string names_;
    std::size_t lineRoom_ = 0;
};

} // namespace

std::unique_ptr<TableFormat> csvFormat(const std::vector<OutputColumn>& columns, const TimeZone& zone) {
    return std::make_unique<LineFormat>(columns, zone, Dialect::Csv);
}

std::unique_ptr<TableFormat> jsonLinesFormat(const std::vector<OutputColumn>& columns, const TimeZone& zone) {
    return std::make_unique<LineFormat>(columns, zone, Dialect::Json);
}

} // namespace tidemark
