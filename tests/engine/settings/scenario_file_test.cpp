#include "engine/base/atomic_file.h"
#include "engine/base/error.h"
#include "engine/settings/job_presets.h"
#include "engine/settings/scenario_file.h"
#include "engine/settings/settings.h"
#include "tests/engine/support/scratch_folder.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

namespace tidemark {
namespace {

std::string anyLabel() {
    return *rc::gen::element<std::string>("", "plain", "京A·12345", "a \"quoted\" \\ <b>one</b>", " two\nlines ");
}

Cursor anyCursor() {
    return {{*rc::gen::inRange(-largestMillis, largestMillis)},
            *rc::gen::arbitrary<Position>(),
            *rc::gen::arbitrary<bool>()};
}

/// A value that the setting takes, or its default.
std::string anyValueOf(const Setting& setting) {
    using enum Setting::Kind;
    if (!setting.choices.empty()) {
        return std::string(*rc::gen::elementOf(setting.choices));
    }
    switch (setting.kind) {
    case Count:
        return std::to_string(*rc::gen::inRange(1, 200));
    case Duration:
        return std::to_string(*rc::gen::inRange(1, 100'000'000)) + "ms";
    case Field:
        return *rc::gen::element<std::string>("ts", "a.b", "车牌", "Trip Start");
    case File:
        return *rc::gen::element<std::string>("/scenarios/zones.zip", "/elsewhere/monitors.csv");
    default:
        return "";
    }
}

Scenario anyScenario() {
    Scenario scenario;
    scenario.input.job = jobPresets()[*rc::gen::inRange<std::size_t>(0, jobPresets().size())].kind;
    scenario.input.inputs = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "/scenarios/a.csv", "/scenarios/-", "/scenarios/demo:taxi", "/data/b c.lz4", "demo:taxi", "kafka://host/t"));
    for (const Setting& setting : allSettings()) {
        if (setting.group != Setting::Group::Machine && *rc::gen::arbitrary<bool>()) {
            applyChange(scenario, {std::string(setting.name), anyValueOf(setting)});
        }
    }
    for (int left = *rc::gen::inRange(0, 4); left > 0; --left) {
        const auto shard = *rc::gen::inRange<ShardId>(0, maxShards);
        scenario.input.sandbox.push_back({anyCursor().time, shard, anyLabel()});
        scenario.annotations.bookmarks.push_back({anyCursor(), anyLabel()});
        scenario.annotations.breakpoints.push_back(
            {static_cast<Breakpoint::Kind>(*rc::gen::inRange(0, 6)), *rc::gen::arbitrary<bool>(),
             shard % 2 == 0 ? std::optional(shard) : std::nullopt, Duration(*rc::gen::inRange(0, 9999)), anyLabel()});
    }
    if (*rc::gen::arbitrary<bool>()) {
        scenario.input.clock = anyCursor().time;
        scenario.annotations.cursor = anyCursor();
        scenario.annotations.lesson = anyLabel();
    }
    return scenario;
}

std::string refusalOf(const std::string& text) {
    try {
        std::ignore = parseScenario(text, "/scenarios");
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

std::string scenarioWith(const std::string& members) {
    return R"({"format": "tidemark-scenario", "version": 1, "job": "events", )" + members + "}";
}

} // namespace

TEST(ScenarioFiles, readBackWhatIsWritten) {
    EXPECT_TRUE(rc::check([] {
        const Scenario scenario = anyScenario();
        const std::string text = formatScenario(scenario, "/scenarios");
        RC_LOG() << text;
        RC_ASSERT(parseScenario(text, "/scenarios") == scenario);
    }));
}

TEST(ScenarioFiles, takeTheSpellingsOfAFileWrittenByHand) {
    const Scenario scenario = parseScenario("\xEF\xBB\xBF" + scenarioWith(R"(
        "inputs": ["trips.csv"], "options": {"shards": 2, "drain": false, "time-zone": "Europe/Berlin"},
        "sandbox": {"records": [{"arrival": "1970-01-01 01:00:05", "text": {"time": 4000}}]})"),
                                            "/scenarios");
    EXPECT_EQ(scenario.input.inputs, std::vector<std::string>{"/scenarios/trips.csv"});
    EXPECT_EQ(scenario.replay.shards, 2U);
    EXPECT_FALSE(scenario.watermarks.drain);
    EXPECT_EQ(scenario.input.sandbox, (std::vector<SandboxRecord>{{{5000}, 0, R"({"time":4000})"}}));
}

TEST(ScenarioFiles, refuseABadFileAndNameThePlace) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "line 1, column 1"},
        {"{\n\"format\": }", "line 2"},
        {"[1, 2]", "name a job first"},
        {R"({"format": 3})", "name a job first"},
        {R"({"format": "tidemark-scenario", "version": 2, "new": 1})", "Use a newer Tidemark"},
        {R"({"format": "tidemark-scenario", "version": 1})", "job is missing"},
        {R"({"format": "tidemark-scenario", "version": 1, "job": "taxy"})", "There is no job \"taxy\""},
        {scenarioWith(R"("option": {})"), "option is not known"},
        {scenarioWith(R"("options": {"shard": 2})"), "no setting \"shard\""},
        {scenarioWith(R"("options": {"idleness": 5})"), "--idleness: \"5\" is not a duration"},
        {scenarioWith(R"("options": {"key": null})"), "options.key must be text, not null"},
        {scenarioWith(R"("inputs": "a.csv")"), "inputs must be a list"},
        {scenarioWith(R"("cursor": {"time": 1.5, "arrived": 0, "ticked": true})"), "cursor.time must be a whole"},
        {scenarioWith(R"("cursor": {"time": 1, "arrived": -1, "ticked": true})"), "cursor.arrived must be a whole"},
        {scenarioWith(R"("sandbox": {"clock": 18446744073709551615})"), "sandbox.clock must be a whole"},
        {scenarioWith(R"("sandbox": {"records": [{"arrival": "noon", "text": ""}]})"), "records[0].arrival must be"},
        {scenarioWith(R"("breakpoints": [{"on": "fire"}])"), "\"fire\" is not one of window-fires"},
        {scenarioWith(R"("inputs": )" + std::string(100'000, '[')), "nested more than 128"},
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_NE(refusalOf(text).find(expected), std::string::npos) << refusalOf(text);
    }
}

TEST(ScenarioFiles, moveTogetherWithTheirData) {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder.path() / "before");
    Scenario scenario;
    scenario.input.inputs = {folder.write("before/trips.csv", "12345")};
    saveScenario(scenario, folder.path() / "before/a.tidemark.json");
    std::filesystem::rename(folder.path() / "before", folder.path() / "after");

    const Scenario moved = loadScenario(folder.path() / "after/a.tidemark.json");
    EXPECT_EQ(readFile(moved.input.inputs.at(0)), "12345");
    EXPECT_TRUE(changedInputs(moved).empty());

    folder.write("after/trips.csv", "123456");
    EXPECT_NE(changedInputs(moved).at(0).find("it had 5 bytes, and has 6"), std::string::npos);
    std::filesystem::remove(moved.input.inputs[0]);
    EXPECT_NE(changedInputs(moved).at(0).find("moved or gone"), std::string::npos);
}

TEST(ScenarioFiles, neverOverwriteAnInput) {
    const ScratchFolder folder;
    Scenario scenario;
    scenario.input.inputs = {folder.write("events.json", "[]")};
    EXPECT_THROW(saveScenario(scenario, scenario.input.inputs[0]), Error);
    EXPECT_EQ(readFile(scenario.input.inputs[0]), "[]");
}

TEST(ScenarioFiles, openTheFixtureOfVersion1) {
    const char* source = std::getenv("TIDEMARK_SOURCE");
    const std::filesystem::path fixtures =
        std::filesystem::canonical(source != nullptr ? source : ".") / "tests/fixtures";
    const Scenario scenario = loadScenario(fixtures / "scenario-v1.tidemark.json");

    EXPECT_EQ(scenario.input.job, JobKind::Events);
    EXPECT_EQ(scenario.input.inputs, (std::vector<std::string>{fixtures / "scenario-v1.csv"}));
    EXPECT_TRUE(changedInputs(scenario).empty());
    EXPECT_EQ(scenario.input.keyFields, (std::vector<std::string>{"site", "sensor"}));
    EXPECT_EQ(scenario.input.where, (std::vector<std::string>{"value > 0", "value < 100"}));
    EXPECT_EQ(scenario.input.timeZone.name(), "Europe/Berlin");
    EXPECT_EQ(scenario.window(), (WindowSpec{WindowSpec::Kind::Sliding, 1min, 30s}));
    EXPECT_EQ(scenario.watermarks.idleness, 20s);
    EXPECT_FALSE(scenario.watermarks.drain);
    EXPECT_EQ(scenario.input.sandbox.at(0).shard, 1);
    EXPECT_EQ(scenario.annotations.cursor, (Cursor{{1'704'106'840'000}, 2, true}));
    EXPECT_EQ(scenario.annotations.bookmarks.at(0).label, "Before the straggler");
    using enum Breakpoint::Kind;
    EXPECT_EQ(scenario.annotations.breakpoints, (std::vector<Breakpoint>{{WindowFires},
                                                                         {RecordLate, false},
                                                                         {ShardIdle, true, 1},
                                                                         {ShardReturns},
                                                                         {WatermarkStalls, true, {}, 45s},
                                                                         {KeyAppears, true, {}, 0s, "north|a"}}));
    EXPECT_NO_THROW(validate(scenario));
}

} // namespace tidemark
