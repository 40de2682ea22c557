#pragma once

#include "engine/connectors/flink_sql/script.h"

namespace tidemark::sql {

struct Measure {
    std::string name;
    std::string aggregate;
};

/// Whether addWindows() needs the view of all records' times.
[[nodiscard]] bool needsAllTimes(const Script& script);

/// Adds the view `name`: window_start, window_end, the keys and the measures, over the view `records` in the scenario's
/// windows. `allTimes` is the view that gives running totals their first and last time.
void addWindows(Script& script, const std::string& name, const std::string& records, const std::string& allTimes,
                const std::vector<std::string>& keys, const std::vector<Measure>& measures);

/// A bound of such a view's windows, as a time.
[[nodiscard]] std::string windowTime(const Script& script, const std::string& bound);

/// A query for one row, once a bounded input has ended: first_time and last_time of a view.
[[nodiscard]] std::string extentOf(const std::string& view);

} // namespace tidemark::sql
