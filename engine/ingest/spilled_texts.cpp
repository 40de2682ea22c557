#include "engine/ingest/spilled_texts.h"

#include "engine/ingest/reading/table_builder.h"
#include "engine/ingest/source.h"

namespace tidemark {
namespace {

constexpr std::size_t spillPageSize = 8192;
constexpr std::size_t spillPages = 509; // A prime, so that two inputs read side by side seldom share pages.

} // namespace

SpilledTexts::SpilledTexts(const Dataset& dataset, std::string_view column)
    : spill_(dataset.spill.get()), places_(&dataset.table.times(column)), pages_(spillPages) {}

std::string_view SpilledTexts::operator[](Row row) {
    const SpilledPlace place = SpilledPlace::unpack((*places_)[row]);
    Page& page = pages_[place.offset / spillPageSize % spillPages];
    if (place.offset < page.begin || place.offset + place.size > page.begin + page.bytes.size()) {
        page.begin = place.offset - place.offset % spillPageSize;
        page.bytes.resize(std::max<std::size_t>(spillPageSize + 256, place.offset + place.size - page.begin));
        page.bytes.resize(spill_->read(page.begin, page.bytes));
    }
    return std::string_view(page.bytes).substr(place.offset - page.begin, place.size);
}

} // namespace tidemark
