#include "engine/watermarks/slowest_reader.h"

namespace tidemark {

Watermark SlowestReader::among(const std::vector<ReaderState>& readers) {
    std::erase_if(watched_, [&](unsigned reader) {
        const bool reports = !readers[reader].idle && !readers[reader].watermark.isMin();
        if (reports) {
            reports_.emplace(readers[reader].watermark, reader);
        }
        return reports;
    });
    while (!reports_.empty()) {
        const auto [watermark, reader] = reports_.top();
        if (!readers[reader].idle && readers[reader].watermark == watermark) {
            return watermark;
        }
        reports_.pop();
        if (readers[reader].idle) {
            watched_.push_back(reader);
        } else {
            reports_.emplace(readers[reader].watermark, reader);
        }
    }
    return Watermark::max();
}

} // namespace tidemark
