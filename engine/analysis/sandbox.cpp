#include "engine/analysis/sandbox.h"

#include "engine/analysis/shared/phrases.h"
#include "engine/analysis/travel/wording.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/settings/job_presets.h"
#include "engine/settings/stored_value.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

using SandboxJson = nlohmann::ordered_json;

constexpr ArrivalTime sandboxNoon{1'704'110'400'000}; // 1 January 2024, UTC.

/// The fields that "TIME KEY VALUE" fills.
struct BriefFields {
    std::string time = "time";
    std::string key = "key";
    std::string value = "value";
};

std::optional<BriefFields> briefFieldsOf(const InputSettings& input) {
    if (input.job != JobKind::Events && input.job != JobKind::Cameras) {
        return std::nullopt;
    }
    BriefFields fields =
        input.job == JobKind::Events ? BriefFields{} : BriefFields{"action_time", "monitor_id", "speed"};
    fields.time = input.timeField.empty() ? fields.time : input.timeField;
    fields.key = input.keyFields.empty() ? fields.key : input.keyFields.front();
    const auto measured = std::ranges::find_if(input.aggregates, [](const auto& each) { return !each.field.empty(); });
    fields.value = measured == input.aggregates.end() ? fields.value : measured->field;
    return fields;
}

std::optional<ArrivalTime> lastSandboxArrival(const InputSettings& input) {
    const auto last = std::ranges::max_element(input.sandbox, {}, &SandboxRecord::arrival);
    return last == input.sandbox.end() ? std::nullopt : std::optional(last->arrival);
}

ArrivalTime sandboxStart(const Scenario& scenario) {
    return scenario.input.sandbox.empty() ? sandboxClock(scenario) : scenario.input.sandbox.front().arrival;
}

std::int64_t sandboxFirstHour(const Scenario& scenario) {
    constexpr std::int64_t hour = Duration(1h).count();
    const TimeZone& zone = scenario.input.timeZone;
    return zone.toUtc(floorDiv(zone.toLocal(sandboxStart(scenario).ms), hour) * hour);
}

std::optional<std::int64_t> typedSandboxTime(const Scenario& scenario, std::string_view text) {
    constexpr Duration leastEpochSeconds = 100'000'000s;
    constexpr Duration leastEpochMillis = 100'000'000'000ms;
    const TimeZone& zone = scenario.input.timeZone;
    if (text == "now") {
        return sandboxClock(scenario).ms;
    }
    if (text.starts_with('+') || text.starts_with('-')) {
        const std::string_view amount = text.substr(text.starts_with('+') ? 1 : 0);
        const std::optional<Duration> span =
            parseDuration(std::string(amount) + (std::isdigit(text.back()) ? "s" : ""));
        return span ? std::optional((sandboxClock(scenario) + *span).ms) : std::nullopt;
    }
    if (text.find_first_not_of("0123456789.") == std::string_view::npos) {
        const std::optional<Duration> seconds = parseDuration(std::string(text) + "s");
        if (seconds && *seconds < leastEpochMillis * 1000) {
            return seconds->count() + (*seconds < leastEpochSeconds ? sandboxFirstHour(scenario) : 0);
        }
        return zone.parse(text);
    }
    if (const std::optional<Duration> span = parseDuration(text)) {
        return sandboxFirstHour(scenario) + span->count();
    }
    const std::string day = zone.format(sandboxStart(scenario).ms).substr(0, std::string_view("2024-01-01 ").size());
    return zone.parse(text.find('-') == std::string_view::npos ? day + std::string(text) : std::string(text));
}

/// Cut at commas or tabs if there are any, so that a key may hold spaces, and otherwise at spaces.
std::vector<std::string> briefWordsOf(std::string_view line) {
    for (const char separator : {'\t', ';', ','}) {
        if (line.find(separator) != std::string_view::npos) {
            return split(line, separator);
        }
    }
    std::vector<std::string> words = split(line, ' ');
    std::erase(words, "");
    if (words.size() > 1 && std::ranges::count(words[0], '-') == 2 && words[1].find(':') != std::string::npos) {
        words[0] += " " + words[1];
        words.erase(words.begin() + 1);
    }
    return words;
}

/// The record as a JSON object, from a line in either form.
SandboxJson sandboxJsonOf(const Scenario& scenario, std::string_view line) {
    if (line.starts_with('{')) {
        return parseStoredJson(line);
    }
    const std::optional<BriefFields> fields = briefFieldsOf(scenario.input);
    if (!fields) {
        throw Error("a record of the {} job must be a JSON object.", presetOf(scenario.input.job).name);
    }
    const std::vector<std::string> words = briefWordsOf(line);
    if (words.empty() || words.size() > 3) {
        throw Error("\"{}\" is not a record. Write a time, a key and a value, as in \"5 a 3\", or a JSON object.",
                    line);
    }
    const SandboxJson value = words.size() < 3 ? SandboxJson(1) : SandboxJson::parse(words[2], nullptr, false);
    if (!value.is_number()) {
        throw Error("the value \"{}\" is not a number.", words[2]);
    }
    return {{fields->time, scenario.input.timeZone.format(parseSandboxTime(scenario, words[0]))},
            {fields->key, words.size() < 2 ? "a" : words[1]},
            {fields->value, value}};
}

std::string sandboxTextOf(const Scenario& scenario, std::string_view line) {
    const SandboxJson json = sandboxJsonOf(scenario, line);
    return line.starts_with('{') ? std::string(line) : json.dump();
}

/// A value as a time, where that is plain to see: a date, or epoch seconds or milliseconds.
std::optional<std::int64_t> plainSandboxTime(const Scenario& scenario, const SandboxJson& value) {
    constexpr double earliestEpoch = 1e8;
    constexpr double latestEpoch = 1e14;
    if (value.is_string()) {
        const std::string text = value.get<std::string>();
        return text.find('-', 1) == std::string::npos ? std::nullopt : scenario.input.timeZone.parse(text);
    }
    const bool isEpoch = value.is_number() && value >= earliestEpoch && value < latestEpoch;
    return isEpoch ? typedSandboxTime(scenario, value.dump()) : std::nullopt;
}

std::optional<std::int64_t> plainEventTime(const Scenario& scenario, const SandboxJson& json) {
    const std::optional<BriefFields> fields = briefFieldsOf(scenario.input);
    return fields && json.contains(fields->time) ? plainSandboxTime(scenario, json[fields->time]) : std::nullopt;
}

/// The first record may be the user's own, which lacks the fields that a new sandbox expects.
void adoptFieldsOf(const SandboxJson& first, Scenario& scenario) {
    InputSettings& input = scenario.input;
    const auto isAbsent = [&](const std::string& field) {
        return !first.contains(field) && !first.contains(field.substr(0, field.find('.')));
    };
    std::erase_if(input.keyFields, isAbsent);
    std::erase_if(input.aggregates, [&](const Aggregate& each) { return !each.field.empty() && isAbsent(each.field); });
    if (!isAbsent(input.timeField)) {
        return;
    }
    std::vector<std::string> times;
    for (const auto& member : first.items()) {
        if (plainSandboxTime(scenario, member.value())) {
            times.push_back(member.key());
        }
    }
    if (times.size() != 1) {
        throw Error(
            "the record has no field \"{}\". Name the one that holds its event time in the scenario's settings{}.",
            input.timeField, times.empty() ? "" : ": " + listInWords(times, "or"));
    }
    input.timeField = times.front();
}

/// Gives the record its shard, and moves the clock to the tick that follows its arrival.
void makeRoomInSandbox(Scenario& scenario, const SandboxRecord& record) {
    if (scenario.replay.shards && *scenario.replay.shards <= record.shard) {
        scenario.replay.shards = record.shard + 1U;
    }
    if (scenario.input.clock) {
        const std::int64_t interval = std::max<std::int64_t>(1, scenario.watermarks.interval.count());
        const ArrivalTime tick{-floorDiv(-record.arrival.ms, interval) * interval};
        scenario.input.clock = std::max(*scenario.input.clock, std::min(tick, record.arrival + 1s));
    }
}

/// `earliest` is where the clock and the record before allow it to arrive.
void addSandboxLine(Scenario& scenario, std::string_view line, ShardId shard, ArrivalTime earliest,
                    SandboxArrival arrival) {
    InputSettings& input = scenario.input;
    SandboxRecord record{earliest, shard, sandboxTextOf(scenario, line)};
    const SandboxJson json = SandboxJson::parse(record.text);
    if (input.sandbox.empty() && input.job == JobKind::Events) {
        adoptFieldsOf(json, scenario);
    }
    const std::optional<std::int64_t> due = plainEventTime(scenario, json);
    if (due && arrival == SandboxArrival::NotBeforeDue) {
        // The first record takes the clock with it, so that pasted data of any year arrives on time.
        record.arrival = input.sandbox.empty() ? ArrivalTime{*due} : std::max(record.arrival, ArrivalTime{*due});
        if (input.clock) {
            input.clock = record.arrival;
        }
    }
    makeRoomInSandbox(scenario, record);
    input.sandbox.push_back(std::move(record));
}

} // namespace

Scenario newSandbox() {
    Scenario scenario;
    scenario.input.job = JobKind::Events;
    scenario.input.clock = sandboxNoon;
    scenario.input.timeField = "time";
    scenario.input.keyFields = {"key"};
    scenario.input.aggregates = {{Aggregate::Function::Count}, {Aggregate::Function::Sum, "value"}};
    scenario.replay.shards = 1;
    scenario.operators.window = WindowSpec{WindowSpec::Kind::Tumbling, 10s, 10s};
    scenario.annotations.cursor = Cursor{sandboxNoon, 0, true};
    return scenario;
}

ArrivalTime sandboxClock(const Scenario& scenario) {
    return scenario.input.clock ? *scenario.input.clock : lastSandboxArrival(scenario.input).value_or(sandboxNoon);
}

void moveSandboxClock(Scenario& scenario, ArrivalTime time) {
    if (const std::optional<ArrivalTime> last = lastSandboxArrival(scenario.input); last && time < *last) {
        throw Error("The clock cannot go back before the last arrival, at {}. To look back, drag the timeline.",
                    scenario.input.timeZone.format(last->ms));
    }
    scenario.input.clock = time;
}

std::int64_t parseSandboxTime(const Scenario& scenario, std::string_view text) {
    const std::optional<std::int64_t> time = typedSandboxTime(scenario, trimmed(text));
    if (!time || std::abs(*time) > largestMillis) {
        throw Error("\"{}\" is not a time. Write seconds (5), a time of day (12:00:05), now, -3s or a date and time.",
                    trimmed(text));
    }
    return *time;
}

void addSandboxRecords(Scenario& scenario, std::string_view lines, ShardId shard, SandboxArrival arrival) {
    Scenario grown = scenario;
    const std::vector<std::string> each = split(lines, '\n');
    const std::optional<ArrivalTime> last = lastSandboxArrival(scenario.input);
    ArrivalTime earliest = std::max(sandboxClock(scenario), last ? *last + 1s : ArrivalTime::min());
    for (std::size_t index = 0; index < each.size(); ++index) {
        try {
            if (!each[index].empty()) {
                addSandboxLine(grown, each[index], shard, earliest, arrival);
                earliest = grown.input.sandbox.back().arrival + 1s;
            }
        } catch (const Error& error) {
            throw Error("{}", each.size() == 1 ? capitalised(error.what())
                                               : fmt::format("Line {}: {}", index + 1, error.what()));
        }
    }
    scenario = std::move(grown);
}

void replaceSandboxRecord(Scenario& scenario, std::size_t index, SandboxRecord record) {
    try {
        record.text = sandboxTextOf(scenario, trimmed(record.text));
    } catch (const Error& error) {
        throw Error("{}", capitalised(error.what()));
    }
    makeRoomInSandbox(scenario, record);
    scenario.input.sandbox.at(index) = std::move(record);
}

std::string briefSandboxTime(const Scenario& scenario, std::int64_t ms) {
    return BriefTimes(scenario.input.timeZone, sandboxStart(scenario))(ms);
}

std::string briefSandboxText(const Scenario& scenario, const std::string& text) {
    const std::optional<BriefFields> fields = briefFieldsOf(scenario.input);
    const SandboxJson json = SandboxJson::parse(text, nullptr, false);
    const std::optional<std::int64_t> time = plainEventTime(scenario, json);
    if (!time || json.size() != 3 || !json[fields->time].is_string() || !json.contains(fields->key) ||
        !json.contains(fields->value) || !json[fields->key].is_string() || !json[fields->value].is_number()) {
        return text;
    }
    const std::string key = json[fields->key];
    if (key.empty() || key.find_first_of(" \t\r\n;,") != std::string::npos) {
        return text;
    }
    return fmt::format("{} {} {}", briefSandboxTime(scenario, *time), key, json[fields->value].dump());
}

} // namespace tidemark
