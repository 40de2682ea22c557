#pragma once

// For declarations.cpp: each of these ties a setting to its member of Scenario.

#include "engine/base/text.h"
#include "engine/settings/settings.h"
#include "engine/settings/spelling.h"

namespace tidemark::bindings {

/// Completes a declaration with the member of Scenario that holds the value, and how that value is read and written.
template <class Part, class Value, class Parse, class Format>
Setting stored(Setting setting, Part Scenario::* part, Value Part::* member, Parse parse, Format format) {
    setting.set = [=](Scenario& scenario, std::string_view text) {
        scenario.*part.*member = text.empty() ? Part{}.*member : Value(parse(text));
    };
    setting.get = [=](const Scenario& scenario) {
        const Value& value = scenario.*part.*member;
        return value == Part{}.*member ? std::string() : std::string(format(value));
    };
    return setting;
}

inline Setting inputText(Setting setting, std::string InputSettings::* member) {
    return stored(std::move(setting), &Scenario::input, member, std::identity(), std::identity());
}

template <class Part, class Enum>
Setting choice(Setting setting, Part Scenario::* part, Enum Part::* member) {
    const auto names = setting.choices;
    return stored(
        std::move(setting), part, member,
        [names](std::string_view text) { return static_cast<Enum>(parseChoice(text, names)); },
        [names](Enum value) { return names.at(static_cast<std::size_t>(value)); });
}

template <class Part, class Value>
Setting wholeNumber(Setting setting, Part Scenario::* part, Value Part::* member, unsigned least, unsigned most) {
    return stored(
        std::move(setting), part, member,
        [=](std::string_view text) { return static_cast<unsigned>(parseWholeNumber(trimmed(text), least, most)); },
        [](const std::optional<std::uint64_t>& value) { return std::to_string(*value); });
}

/// One whose default is "off" also takes that word.
template <class Part, class Value>
Setting duration(Setting setting, Part Scenario::* part, Value Part::* member, Duration least) {
    const bool canBeOff = setting.whenUnset == "off";
    return stored(
        std::move(setting), part, member,
        [=](std::string_view text) { return canBeOff && text == "off" ? Value{} : parseDurationAtLeast(text, least); },
        [](const std::optional<Duration>& value) { return formatDuration(*value); });
}

template <class Part, class Item, class Parse, class Format>
Setting listOf(Setting setting, Part Scenario::* part, std::vector<Item> Part::* member, Parse parse, Format format) {
    const char separator = setting.kind == Setting::Kind::Repeated ? '\n' : ',';
    const auto parseAll = [=](std::string_view text) {
        std::vector<Item> items;
        for (const std::string& piece : split(text, separator)) {
            items.push_back(parse(piece));
        }
        return items;
    };
    const auto formatAll = [=](const std::vector<Item>& items) {
        std::string text;
        for (const Item& item : items) {
            text += (text.empty() ? "" : std::string(1, separator)) + format(item);
        }
        return text;
    };
    return stored(std::move(setting), part, member, parseAll, formatAll);
}

inline Setting sideFile(Setting setting, std::string Scenario::* member) {
    setting.set = [=](Scenario& scenario, std::string_view text) { scenario.*member = text; };
    setting.get = [=](const Scenario& scenario) { return scenario.*member; };
    return setting;
}

} // namespace tidemark::bindings
