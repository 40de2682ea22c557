#pragma once

#include "engine/ingest/dataset.h"

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Reads a Spilled column through a small cache: rows that lie near each other cost a few nanoseconds, any other a
/// system call. Make one for each thread and keep it for many rows. The dataset must outlive it.
class SpilledTexts {
public:
    SpilledTexts(const Dataset& dataset, std::string_view column);

    /// Valid until the next call.
    [[nodiscard]] std::string_view operator[](Row row);

private:
    struct Page {
        std::uint64_t begin = 0;
        std::string bytes;
    };

    const Source* spill_;
    const TimeColumn* places_;
    std::vector<Page> pages_;
};

} // namespace tidemark
