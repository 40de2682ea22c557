#include "engine/settings/scenario_file.h"

#include "engine/base/atomic_file.h"
#include "engine/base/error.h"
#include "engine/base/secret.h"
#include "engine/base/text.h"
#include "engine/settings/job_presets.h"
#include "engine/settings/settings.h"
#include "engine/settings/spelling.h"

#include <nlohmann/json.hpp>

#include <array>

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

Cursor cursorFrom(const Json& json) {
    return {{json.at("time")}, json.at("arrived"), json.at("ticked")};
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
std::string optionText(const Json& value) {
    if (value.is_array()) {
        std::string lines;
        for (const Json& line : value) {
            lines += (lines.empty() ? "" : "\n") + line.get<std::string>();
        }
        return lines;
    }
    if (value.is_boolean()) {
        return value ? "on" : "off";
    }
    return value.is_number() ? value.dump() : value.get<std::string>();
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

ShardId shardFrom(const Json& number) {
    return static_cast<ShardId>(parseWholeNumber(number.dump(), 0, 2 * maxShards - 1));
}

void readAnnotations(const Json& json, Annotations& annotations) {
    annotations.lesson = json.value("lesson", "");
    if (json.contains("cursor")) {
        annotations.cursor = cursorFrom(json["cursor"]);
    }
    for (const Json& entry : json.value("bookmarks", Json::array())) {
        annotations.bookmarks.push_back({cursorFrom(entry.at("cursor")), entry.at("label")});
    }
    for (const Json& entry : json.value("breakpoints", Json::array())) {
        annotations.breakpoints.push_back(
            {static_cast<Breakpoint::Kind>(parseChoice(entry.at("on").get<std::string>(), breakpointNames)),
             entry.value("enabled", true),
             entry.contains("shard") ? std::optional(shardFrom(entry["shard"])) : std::nullopt,
             parseDurationAtLeast(entry.value("for", "0"), 0ms), entry.value("key", "")});
    }
}

Scenario scenarioFrom(const Json& json, const fs::path& folder) {
    if (!json.is_object() || json.value("format", "") != scenarioFormat) {
        throw Error("it lacks \"format\": \"{}\". To read it as data, name a job first.", scenarioFormat);
    }
    if (json.at("version") != scenarioVersion) {
        throw Error("it has format version {}, and this release knows version {}. Use a newer Tidemark.",
                    json["version"].dump(), scenarioVersion);
    }
    Scenario scenario;
    scenario.input.job = jobNamed(json.at("job").get<std::string>());
    for (const Json& entry : json.value("inputs", Json::array())) {
        const std::string input = resolvedPath(entry.is_object() ? entry.at("path") : entry, folder);
        scenario.input.inputs.push_back(input);
        if (entry.contains("bytes")) {
            scenario.annotations.inputSizes[input] = entry["bytes"];
        }
    }
    const Json options = json.value("options", Json::object());
    for (const auto& [name, value] : options.items()) {
        const bool isFile = settingNamed(name).kind == Setting::Kind::File;
        applyChange(scenario, {name, isFile ? resolvedPath(value, folder) : optionText(value)});
    }
    const Json sandbox = json.value("sandbox", Json::object());
    for (const Json& entry : sandbox.value("records", Json::array())) {
        scenario.input.sandbox.push_back({{entry.at("arrival")}, shardFrom(entry.at("shard")), entry.at("text")});
    }
    if (sandbox.contains("clock")) {
        scenario.input.clock = ArrivalTime{sandbox["clock"]};
    }
    readAnnotations(json, scenario.annotations);
    return scenario;
}

} // namespace

bool isPathInput(std::string_view input) {
    return input != "-" && !input.starts_with("demo:") && !input.starts_with("arn:") &&
           input.find("://") == std::string_view::npos;
}

Scenario parseScenario(std::string_view text, const fs::path& folder) {
    try {
        return scenarioFrom(Json::parse(text), folder);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error("{}.", message.substr(message.find(' ') + 1)); // Without the library's code for it.
    }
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
    return json.dump(2) + "\n";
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
