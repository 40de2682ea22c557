#pragma once

#include "engine/watermarks/source_state.h"

#include <queue>

#include <functional>
#include <utility>
#include <vector>

namespace tidemark {

/// The least watermark that readers report to Flink's source coordinator. One that is idle, or has no watermark yet,
/// reports none. Each question costs what has changed since the last, not a look at every reader.
class SlowestReader {
public:
    explicit SlowestReader(std::size_t readers) : known_(readers) {}

    /// The reader has read a record, so it may soon have something to report.
    void watch(unsigned reader) {
        if (!known_[reader]) {
            known_[reader] = true;
            watched_.push_back(reader);
        }
    }

    /// The maximum if none reports.
    [[nodiscard]] Watermark among(const std::vector<ReaderState>& readers);

private:
    using Report = std::pair<Watermark, unsigned>;

    std::vector<bool> known_; ///< By reader: it is watched, or has a report.
    std::vector<unsigned> watched_;
    /// Watermarks only rise, so a stale report is mended once it comes to the top.
    std::priority_queue<Report, std::vector<Report>, std::greater<>> reports_;
};

} // namespace tidemark
