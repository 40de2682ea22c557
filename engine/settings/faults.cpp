#include "engine/settings/faults.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/settings/fault_kinds.h"
#include "engine/settings/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace tidemark {
namespace {

Fault::Kind faultKindNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const FaultKind& kind : faultKinds()) {
        names.push_back(kind.name);
    }
    return static_cast<Fault::Kind>(parseChoice(name, names));
}

void assignFaultParameter(Fault& fault, std::string_view assignment) {
    const FaultKind& kind = kindOf(fault);
    const auto [name, value] = cutAt(assignment, '=');
    const auto parameter = std::ranges::find(faultParameters(), name, &FaultParameter::name);
    if (parameter == faultParameters().end() || !kind.takes(*parameter) || value.empty()) {
        std::vector<std::string> names(kind.required.begin(), kind.required.end());
        names.insert(names.end(), kind.optional.begin(), kind.optional.end());
        throw UsageError("\"{}\" does not fit {}, which takes {}, as in {}.", assignment, kind.name, listInWords(names),
                         kind.example);
    }
    if (!parameter->get(fault).empty()) {
        throw UsageError("{} is given twice in one fault. Give a second fault instead.", name);
    }
    parameter->set(fault, value);
}

/// "shard 1", "fares shard 1", "every shard"
std::string faultPlace(const Fault& fault) {
    const std::string input = fault.input.empty() ? "" : fault.input + " ";
    if (fault.reader) {
        return fmt::format("{}reader {}", input, *fault.reader);
    }
    return fault.shard ? fmt::format("{}shard {}", input, *fault.shard) : fmt::format("every {}shard", input);
}

/// " for 30 min, starting 1 h into the run"
std::string faultPeriod(const Fault& fault) {
    if (fault.at.value_or(0ms) == 0ms) {
        return fault.length ? " for the first " + describeDuration(*fault.length) : "";
    }
    return fmt::format("{}, starting {} into the run", fault.length ? " for " + describeDuration(*fault.length) : "",
                       describeDuration(*fault.at));
}

std::string faultClause(const Fault& fault) {
    const std::string place = faultPlace(fault);
    const std::string period = faultPeriod(fault);
    const std::string by = describeDuration(fault.by.value_or(0ms));
    const std::string at = describeDuration(fault.at.value_or(0ms));
    const std::string records = fault.percent ? fmt::format("{}% of the records", *fault.percent) : "the records";
    using enum Fault::Kind;
    switch (fault.kind) {
    case Lag:
        return fmt::format("{} delivers its records {} late{}", place, by, period);
    case Pause:
        return fmt::format("{} holds its records back{}", place, period);
    case Silence:
        return fmt::format("{} gets no records{}", place, period);
    case Backlog:
        return fmt::format("records pile up in {}{}, and are then read at {} a second", place,
                           period + (fault.length ? "" : " until the input ends"), fault.rate.value_or(0));
    case Producer:
        return fmt::format("the producer replays the input at {} times real time", fault.speed.value_or(1));
    case BusyReader:
        return fmt::format("{} is too busy to read{}", place, period);
    case FastClock:
        return fmt::format("{} of {} are stamped {} ahead{}", records, place, by, period);
    case Duplicates:
        return fmt::format("{} of {} arrive again {}{}", records, place, fault.by ? by + " later" : "at once", period);
    case LateShard:
        return fmt::format("{} is discovered only {} into the run", place, at);
    case Split:
        return fmt::format("{} splits in two {} into the run", place, at);
    case Merge:
        return fmt::format("{} and shard {} merge {} into the run", place, fault.with.value_or(0), at);
    }
    return {};
}

} // namespace

Fault parseFault(std::string_view text) {
    const auto [name, assignments] = cutAt(text, ':');
    Fault fault{faultKindNamed(name)};
    for (const std::string& assignment : split(assignments, ',')) {
        assignFaultParameter(fault, assignment);
    }
    const FaultKind& kind = kindOf(fault);
    for (const FaultParameter& parameter : faultParameters()) {
        if (kind.needs(parameter) && parameter.get(fault).empty()) {
            throw UsageError("{} needs \"{}\", as in {}.", kind.name, parameter.name, kind.example);
        }
    }
    return fault;
}

std::string formatFault(const Fault& fault) {
    std::string text(kindOf(fault).name);
    char separator = ':';
    for (const FaultParameter& parameter : faultParameters()) {
        if (const std::string value = parameter.get(fault); !value.empty()) {
            text += fmt::format("{}{}={}", std::exchange(separator, ','), parameter.name, value);
        }
    }
    return text;
}

std::string describeFault(const Fault& fault) {
    std::string sentence = faultClause(fault) + ".";
    sentence.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence.front())));
    return sentence;
}

} // namespace tidemark
