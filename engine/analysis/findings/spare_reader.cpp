// A reader without a shard never sends a watermark.

#include "engine/analysis/findings/detectors.h"

namespace tidemark {

std::optional<Finding> findSpareReader(const RunSurvey& survey) {
    const SourceRules& rules = survey.log.rules();
    const auto isSpare = [&](unsigned reader) { return rules.readers[reader].shards.empty(); };
    if (std::ranges::none_of(rules.readers, [](const auto& reader) { return reader.shards.empty(); })) {
        return {};
    }
    std::vector<unsigned> spare = survey.atLastArrival().spareReadersHolding(EventTime::max());
    std::erase_if(spare, std::not_fn(isSpare));
    if (spare.empty()) {
        return {};
    }
    // With two inputs, the one with fewer shards decides.
    std::vector<std::size_t> shardsOfInput(rules.inputs);
    for (const Shard& shard : survey.arrivals.shards) {
        ++shardsOfInput[shard.input];
    }
    const std::size_t shards = std::ranges::min(shardsOfInput);

    Finding finding{.severity = warningIf(survey.mostRowsWereHeld()), .moment = survey.lastArrival()};
    finding.message = survey.withInventions(fmt::format(
        "There are {} for {}, so {} {} nothing to read and {} the watermark at its minimum.",
        countOf(rules.settings.readers.value_or(0), "reader"), countOf(shards, "shard"), survey.say.readers(spare),
        agreeing(spare.size(), "has", "have"), agreeing(spare.size(), "holds", "hold")));
    survey.addStallEvidence(finding);
    finding.changes = {{"readers", std::to_string(shards)}};
    finding.fix = fmt::format("Lower the source's parallelism with {}, or let spare readers go idle with --idleness.",
                              asOptions(finding.changes));
    return finding;
}

} // namespace tidemark
