#include "engine/connectors/flink_sql/windows.h"

#include "engine/connectors/flink_sql/expressions.h"

#include <fmt/format.h>

#include <numeric>

namespace tidemark::sql {
namespace {

/// Over a view whose event_time is the same for the whole input. Unlike a plain GROUP BY it emits each row once.
std::string allTimeWindow(const std::string& view) {
    return fmt::format("TABLE(TUMBLE(TABLE {}, DESCRIPTOR(event_time), {}))", view, interval(24h));
}

std::string grouped(const std::string& source, const std::vector<std::string>& keys,
                    const std::vector<Measure>& measures) {
    const std::string groups = fmt::format("window_start, window_end, {}", fmt::join(keys, ", "));
    std::vector items{groups};
    for (const Measure& measure : measures) {
        items.push_back(measure.aggregate + " AS " + measure.name);
    }
    return fmt::format("{}\nFROM {}\nGROUP BY {}", select(items), source, groups);
}

std::string gridWindows(const Script& script, const std::string& records, const std::vector<std::string>& keys,
                        const std::vector<Measure>& measures) {
    const WindowSpec window = script.scenario().window();
    const Duration offset = (script.scenario().operators.offset % window.slide + window.slide) % window.slide;
    // HOP needs a size that is a multiple of its slide. Otherwise it hops in smaller steps, and the rest are dropped.
    const Duration step(std::gcd(window.size.count(), window.slide.count()));
    const std::string query = grouped(
        fmt::format("TABLE({}(TABLE {}, DESCRIPTOR(event_time), {}{}{}))", step == window.size ? "TUMBLE" : "HOP",
                    records, step == window.size ? "" : interval(step) + ", ", interval(window.size),
                    offset % step == 0ms ? "" : ", " + interval(offset % step)),
        keys, measures);
    return step == window.slide ? query
                                : fmt::format("SELECT * FROM (\n{})\nWHERE MOD({} - {}, {}) = 0", query,
                                              millisOf("window_start"), offset.count(), window.slide.count());
}

std::string runningTotals(Script& script, const std::string& records, const std::vector<std::string>& keys,
                          const std::vector<Measure>& measures) {
    script.note("Files cannot take updates, so each record of the stream adds a row with its key's total so far.");
    std::vector<std::string> items{
        "MIN(CAST(event_time AS TIMESTAMP(3))) OVER so_far AS window_start",
        fmt::format("CAST(CAST(event_time AS TIMESTAMP(3)) + {} AS TIMESTAMP(3)) AS window_end", interval(1ms))};
    items.insert(items.end(), keys.begin(), keys.end());
    for (const Measure& measure : measures) {
        items.push_back(measure.aggregate + " OVER so_far AS " + measure.name);
    }
    return fmt::format("{}\nFROM {}\nWINDOW so_far AS (PARTITION BY {} ORDER BY event_time ROWS UNBOUNDED PRECEDING)",
                       select(items), records, fmt::join(keys, ", "));
}

std::string finalTotals(const std::string& records, const std::string& allTimes, const std::vector<std::string>& keys,
                        const std::vector<Measure>& measures) {
    std::vector<std::string> items{"first_time AS window_start",
                                   fmt::format("CAST(last_time + {} AS TIMESTAMP(3)) AS window_end", interval(1ms))};
    items.insert(items.end(), keys.begin(), keys.end());
    for (const Measure& measure : measures) {
        items.push_back(measure.name);
    }
    return fmt::format("{}\nFROM (\n{})\nCROSS JOIN (\n{})", select(items),
                       grouped(allTimeWindow(records), keys, measures), extentOf(allTimes));
}

} // namespace

bool needsAllTimes(const Script& script) {
    return script.scenario().window().kind == WindowSpec::Kind::None && !script.readsStreams();
}

void addWindows(Script& script, const std::string& name, const std::string& records, const std::string& allTimes,
                const std::vector<std::string>& keys, const std::vector<Measure>& measures) {
    const WindowSpec window = script.scenario().window();
    script.expressed({"window"});
    if (window.kind == WindowSpec::Kind::None) {
        script.addView(name, script.readsStreams() ? runningTotals(script, records, keys, measures)
                                                   : finalTotals(records, allTimes, keys, measures));
    } else if (window.kind == WindowSpec::Kind::Session) {
        script.addView(name,
                       grouped(fmt::format("TABLE(SESSION(TABLE {} PARTITION BY ({}), DESCRIPTOR(event_time), {}))",
                                           records, fmt::join(keys, ", "), interval(window.size)),
                               keys, measures));
    } else {
        script.expressed({"offset"});
        script.addView(name, gridWindows(script, records, keys, measures));
    }
}

std::string windowTime(const Script& script, const std::string& bound) {
    // Windows of processing time follow the session's clock, which is UTC.
    const bool isByClock = script.readsStreams() && script.scenario().replay.timeDomain == TimeDomain::Processing;
    return toUtc(bound, isByClock ? TimeZone() : script.eventClock());
}

std::string extentOf(const std::string& view) {
    return fmt::format("{}\nFROM {}\nGROUP BY window_start, window_end",
                       select({"MIN(record_time) AS first_time", "MAX(record_time) AS last_time"}),
                       allTimeWindow(view));
}

} // namespace tidemark::sql
