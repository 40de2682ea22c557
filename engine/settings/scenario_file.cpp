#include "engine/settings/scenario_file.h"

#include "engine/base/atomic_file.h"
#include "engine/base/error.h"
#include "engine/base/secret.h"
#include "engine/base/text.h"
#include "engine/settings/job_presets.h"
#include "engine/settings/settings.h"
#include "engine/settings/spelling.h"
#include "engine/settings/stored_value.h"

#include <nlohmann/json.hpp>

#include <array>
#include <limits>

namespace tidemark {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view scenarioFormat = "tidemark-scenario";
constexpr int scenarioVersion = 1;
constexpr std::array<std::string_view, 6> breakpointNames{"window-fires",  "record-late",      "shard-idle",
                                                          "shard-returns", "watermark-stalls", "key-appears"};

/// Both ends are resolved first, since ".." after a symbolic link leads elsewhere than it seems to.
std::string storedPath(const std::string& input, const fs::path& folder) {
    if (!isPathInput(input)) {
        return withoutPassword(input);
    }
    const fs::path path = fs::absolute(input);
    const std::string relative = (fs::relative(path.parent_path(), folder) / path.filename()).lexically_normal();
    return isPathInput(relative) ? relative : "./" + relative;
}

std::string resolvedPath(const std::string& input, const fs::path& folder) {
    return isPathInput(input) ? (fs::weakly_canonical(fs::absolute(folder)) / input).lexically_normal().string()
                              : input;
}

Json cursorJson(const Cursor& cursor) {
    return {{"time", cursor.time.ms}, {"arrived", cursor.arrived}, {"ticked", cursor.ticked}};
}

/// Files written by hand may have a date where ours have epoch milliseconds.
ArrivalTime arrivalFrom(const StoredValue& value, const TimeZone& zone) {
    if (!value.json().is_string()) {
        return {value.wholeNumber(-2 * largestMillis, 2 * largestMillis)};
    }
    const std::optional<std::int64_t> time = zone.parse(value.text());
    if (!time) {
        value.refuse("a time, such as \"2024-01-01 12:00:05\"");
    }
    return {*time};
}

Cursor cursorFrom(const StoredValue& value, const TimeZone& zone) {
    value.allowOnly({"time", "arrived", "ticked"});
    return {arrivalFrom(value["time"], zone),
            static_cast<Position>(value["arrived"].wholeNumber(0, std::numeric_limits<Position>::max())),
            value["ticked"].flag()};
}

Json optionsJson(const Scenario& scenario, const fs::path& folder) {
    Json options = Json::object();
    for (const Setting& setting : allSettings()) {
        const std::string value = setting.get(scenario);
        if (value.empty() || setting.group == Setting::Group::Machine) {
            continue;
        }
        Json& stored = options[std::string(setting.name)];
        if (setting.kind == Setting::Kind::Repeated) {
            stored = split(value, '\n');
        } else {
            stored = setting.kind == Setting::Kind::File ? storedPath(value, folder) : value;
        }
    }
    return options;
}

/// Files written by hand may have 4 and false where ours have "4" and "off".
std::string optionText(const StoredValue& value) {
    if (value.json().is_array()) {
        std::string lines;
        for (const StoredValue& line : value.elements()) {
            lines += (lines.empty() ? "" : "\n") + line.text();
        }
        return lines;
    }
    if (value.json().is_boolean()) {
        return value.flag() ? "on" : "off";
    }
    return value.json().is_number() ? value.json().dump() : value.text();
}

void writeAnnotations(const Annotations& annotations, Json& json) {
    if (!annotations.lesson.empty()) {
        json["lesson"] = annotations.lesson;
    }
    if (annotations.cursor) {
        json["cursor"] = cursorJson(*annotations.cursor);
    }
    for (const Bookmark& bookmark : annotations.bookmarks) {
        json["bookmarks"].push_back({{"label", bookmark.label}, {"cursor", cursorJson(bookmark.cursor)}});
    }
    for (const Breakpoint& breakpoint : annotations.breakpoints) {
        Json entry{{"on", breakpointNames.at(static_cast<std::size_t>(breakpoint.kind))},
                   {"enabled", breakpoint.enabled}};
        if (breakpoint.shard) {
            entry["shard"] = *breakpoint.shard;
        }
        if (breakpoint.stall != 0ms) {
            entry["for"] = formatDuration(breakpoint.stall);
        }
        if (!breakpoint.key.empty()) {
            entry["key"] = breakpoint.key;
        }
        json["breakpoints"].push_back(entry);
    }
}

ShardId shardFrom(const StoredValue& value) {
    return static_cast<ShardId>(value.wholeNumber(0, 2 * maxShards - 1));
}

Breakpoint breakpointFrom(const StoredValue& entry) {
    entry.allowOnly({"on", "enabled", "shard", "for", "key"});
    Breakpoint breakpoint{static_cast<Breakpoint::Kind>(parseChoice(entry["on"].text(), breakpointNames))};
    if (const auto enabled = entry.find("enabled")) {
        breakpoint.enabled = enabled->flag();
    }
    if (const auto shard = entry.find("shard")) {
        breakpoint.shard = shardFrom(*shard);
    }
    if (const auto stall = entry.find("for")) {
        breakpoint.stall = parseDurationAtLeast(stall->text(), 0ms);
    }
    if (const auto key = entry.find("key")) {
        breakpoint.key = key->text();
    }
    return breakpoint;
}

void readAnnotations(const StoredValue& root, const TimeZone& zone, Annotations& annotations) {
    if (const auto lesson = root.find("lesson")) {
        annotations.lesson = lesson->text();
    }
    if (const auto cursor = root.find("cursor")) {
        annotations.cursor = cursorFrom(*cursor, zone);
    }
    for (const StoredValue& entry : root.elementsOf("bookmarks")) {
        entry.allowOnly({"label", "cursor"});
        annotations.bookmarks.push_back({cursorFrom(entry["cursor"], zone), entry["label"].text()});
    }
    for (const StoredValue& entry : root.elementsOf("breakpoints")) {
        annotations.breakpoints.push_back(breakpointFrom(entry));
    }
}

void readInput(const StoredValue& entry, const fs::path& folder, Scenario& scenario) {
    const bool isBare = !entry.json().is_object();
    const std::string input = resolvedPath((isBare ? entry : entry["path"]).text(), folder);
    scenario.input.inputs.push_back(input);
    if (isBare) {
        return;
    }
    entry.allowOnly({"path", "bytes"});
    if (const auto bytes = entry.find("bytes")) {
        scenario.annotations.inputSizes[input] = bytes->wholeNumber(0, std::numeric_limits<std::int64_t>::max());
    }
}

void readOptions(const StoredValue& options, const fs::path& folder, Scenario& scenario) {
    for (const std::string& name : options.names()) {
        const std::string value = optionText(options[name]);
        const bool isFile = settingNamed(name).kind == Setting::Kind::File && !value.empty();
        applyChange(scenario, {name, isFile ? resolvedPath(value, folder) : value});
    }
}

void readSandbox(const StoredValue& sandbox, InputSettings& input) {
    sandbox.allowOnly({"records", "clock"});
    for (const StoredValue& entry : sandbox.elementsOf("records")) {
        entry.allowOnly({"arrival", "shard", "text"});
        const std::optional<StoredValue> shard = entry.find("shard");
        const StoredValue text = entry["text"];
        input.sandbox.push_back({arrivalFrom(entry["arrival"], input.timeZone), shard ? shardFrom(*shard) : ShardId{0},
                                 text.json().is_object() ? text.json().dump() : text.text()});
    }
    if (const auto clock = sandbox.find("clock")) {
        input.clock = arrivalFrom(*clock, input.timeZone);
    }
}

Scenario scenarioFrom(const Json& json, const fs::path& folder) {
    if (!json.contains("format") || json["format"] != std::string(scenarioFormat)) {
        throw Error("it lacks \"format\": \"{}\". To read it as data, name a job first.", scenarioFormat);
    }
    const StoredValue root(json);
    if (const std::int64_t version = root["version"].wholeNumber(1, std::numeric_limits<int>::max());
        version != scenarioVersion) {
        throw Error("it has format version {}, and this release knows version {}. Use a newer Tidemark.", version,
                    scenarioVersion);
    }
    root.allowOnly(
        {"format", "version", "job", "inputs", "options", "sandbox", "lesson", "cursor", "bookmarks", "breakpoints"});
    Scenario scenario;
    scenario.input.job = jobNamed(root["job"].text());
    for (const StoredValue& entry : root.elementsOf("inputs")) {
        readInput(entry, folder, scenario);
    }
    if (const auto options = root.find("options")) {
        readOptions(*options, folder, scenario);
    }
    if (const auto sandbox = root.find("sandbox")) {
        readSandbox(*sandbox, scenario.input);
    }
    readAnnotations(root, scenario.input.timeZone, scenario.annotations);
    return scenario;
}

} // namespace

bool isPathInput(std::string_view input) {
    return input != "-" && !input.starts_with("demo:") && !input.starts_with("arn:") &&
           input.find("://") == std::string_view::npos;
}

Scenario parseScenario(std::string_view text, const fs::path& folder) {
    return scenarioFrom(parseStoredJson(text), folder);
}

std::string formatScenario(const Scenario& scenario, const fs::path& folder) {
    Json json{{"format", scenarioFormat},
              {"version", scenarioVersion},
              {"job", presetOf(scenario.input.job).name},
              {"inputs", Json::array()},
              {"options", optionsJson(scenario, folder)}};
    for (const std::string& input : scenario.input.inputs) {
        Json entry{{"path", storedPath(input, folder)}};
        if (const auto size = scenario.annotations.inputSizes.find(input);
            size != scenario.annotations.inputSizes.end()) {
            entry["bytes"] = size->second;
        }
        json["inputs"].push_back(entry);
    }
    for (const SandboxRecord& record : scenario.input.sandbox) {
        json["sandbox"]["records"].push_back(
            {{"arrival", record.arrival.ms}, {"shard", record.shard}, {"text", record.text}});
    }
    if (scenario.input.clock) {
        json["sandbox"]["clock"] = scenario.input.clock->ms;
    }
    writeAnnotations(scenario.annotations, json);
    try {
        return json.dump(2) + "\n";
    } catch (const Json::type_error&) {
        throw Error("A path or a setting of this scenario is not valid UTF-8, so it cannot be saved. Rename it first.");
    }
}

Scenario loadScenario(const fs::path& path) {
    const std::string text = readFile(path);
    try {
        return parseScenario(text, fs::absolute(path).parent_path());
    } catch (const Error& error) {
        throw Error("Cannot open the scenario {}: {}", path.string(), error.what());
    }
}

void saveScenario(Scenario scenario, const fs::path& path) {
    scenario.annotations.inputSizes.clear();
    for (const std::string& input : scenario.input.inputs) {
        std::error_code failure;
        if (fs::equivalent(input, path, failure)) {
            throw Error("{} is an input of this scenario. Choose another name.", path.string());
        }
        if (const std::uintmax_t size = fs::file_size(input, failure); !failure) {
            scenario.annotations.inputSizes[input] = size;
        }
    }
    writeFile(path, formatScenario(scenario, fs::absolute(path).parent_path()));
}

std::vector<std::string> changedInputs(const Scenario& scenario) {
    std::vector<std::string> sentences;
    for (const std::string& input : scenario.input.inputs) {
        const auto saved = scenario.annotations.inputSizes.find(input);
        if (saved == scenario.annotations.inputSizes.end()) {
            continue;
        }
        std::error_code failure;
        const std::uintmax_t size = fs::file_size(input, failure);
        if (failure) {
            sentences.push_back(fmt::format("{} has moved or gone since this scenario was saved.", input));
        } else if (size != saved->second) {
            sentences.push_back(fmt::format("{} has changed since this scenario was saved: it had {}, and has {}.",
                                            input, countOf(saved->second, "byte"), formatCount(size)));
        }
    }
    return sentences;
}

} // namespace tidemark
