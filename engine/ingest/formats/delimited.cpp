#include "engine/ingest/formats/delimited.h"

#include "engine/base/text.h"
#include "engine/ingest/values/texts.h"

#include <algorithm>

namespace tidemark {
namespace {

class DelimitedParser final : public RecordParser {
public:
    DelimitedParser(const Layout& layout, const FieldSelection& selection)
        : layout_(&layout), row_(layout.delimiter), fields_(layout, selection) {}

    [[gnu::flatten]] std::uint32_t parse(const TextBlock& block, RecordSink& sink) override {
        Record record{.cells = fields_.cells()};
        for (std::string_view rest = block.text; !rest.empty(); record.line += row_.lines()) {
            row_.split(rest);
            rest.remove_prefix(row_.length());
            checkRecordSize(row_.text().size(), record.line);
            // Files that were joined end to end repeat their header.
            if (!row_.isBlankFrom(0) && row_.text() != layout_->headerText) {
                record.text = record.payload = row_.text();
                record.fault = fields_.read(row_);
                sink.take(record);
            }
        }
        return record.line;
    }

private:
    const Layout* layout_;
    RowSplitter row_;
    DelimitedFields fields_;
};

} // namespace

DelimitedFields::DelimitedFields(const Layout& layout, const FieldSelection& selection)
    : layout_(&layout), cells_(selection.fields.size()) {
    for (const std::string& field : selection.fields) {
        const std::size_t column = std::ranges::find(layout.fields, field) - layout.fields.begin();
        columns_.push_back(column < layout.columns ? column : std::string::npos);
    }
}

std::string_view DelimitedFields::read(const RowSplitter& row) {
    if (row.hasBadQuote()) {
        return "a quoted field is not closed properly";
    }
    // A row with a field too few or too many may have its values in the wrong columns.
    if (row.size() < layout_->leastColumns || (row.size() > layout_->columns && !row.isBlankFrom(layout_->columns))) {
        fault_ = fmt::format("it has {} instead of {}", countOf(row.size(), "field"), layout_->columns);
        return fault_;
    }
    const bool mayBePrinted = layout_->headerLine == 0;
    const RowSplitter::Fields fields = row.fields();
    Cell* cell = cells_.data();
    for (const std::size_t column : columns_) {
        std::string_view text = column < fields.size ? fields[column] : std::string_view();
        if (column == 0 && mayBePrinted) {
            text = withoutPrintPrefix(text);
        }
        cell++->set(text.empty() ? Cell::Kind::Missing : Cell::Kind::Text, text);
    }
    return {};
}

std::string_view withoutPrintPrefix(std::string_view line) {
    for (std::size_t at = 0; at < 3 && at + 2 < line.size() && isDigit(line[at]); ++at) {
        if (line[at + 1] == '>' && line[at + 2] == ' ') {
            return line.substr(at + 3);
        }
    }
    return line;
}

std::unique_ptr<RecordParser> delimitedParser(const Layout& layout, FieldSelection& selection) {
    return std::make_unique<DelimitedParser>(layout, selection);
}

} // namespace tidemark
