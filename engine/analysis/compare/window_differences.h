#pragma once

#include "engine/jobs/run.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

/// A value for run A and one for run B.
template <class Value>
using Both = std::array<Value, 2>;

/// Where the results of two runs' main windows differ. A window that never fires has no results.
struct WindowDifferences {
    struct OfWindow {
        Window window;
        Both<std::uint64_t> rows{};
        Both<std::uint64_t> records{};
        std::uint64_t differingRows = 0;
    };
    struct OfKey {
        std::string key;          ///< As in the run's dictionary.
        std::int64_t records = 0; ///< B's less A's, summed over the windows.
    };

    std::uint64_t compared = 0; ///< The windows that either run has.
    std::uint64_t differing = 0;
    std::uint64_t differingRows = 0;
    std::vector<OfWindow> windows; ///< The first thousand that differ.
    std::vector<OfKey> keys;       ///< Those with a difference, the largest first.
};

/// Of two runs with windows; over all of them, or only one.
[[nodiscard]] WindowDifferences windowDifferences(const Run& a, const Run& b, std::optional<Window> only,
                                                  Progress& progress);

} // namespace tidemark
