// The table of findings.

#include "engine/analysis/findings/detectors.h"

#include <array>

namespace tidemark {
namespace {

/// In processing time nothing waits for a watermark, so only some findings make sense there.
enum class AppliesTo { EventTime, AnyTime };

struct FindingEntry {
    std::string_view code;
    Detector* detect;
    AppliesTo appliesTo;
};

/// Causes come before their effects, which may refer to them.
constexpr std::array findingTable{
    FindingEntry{"time-unit", findTimeUnit, AppliesTo::AnyTime},
    FindingEntry{"empty-shard", findEmptyShard, AppliesTo::EventTime},
    FindingEntry{"spare-reader", findSpareReader, AppliesTo::EventTime},
    FindingEntry{"silent-shard", findSilentShard, AppliesTo::EventTime},
    FindingEntry{"future-timestamp", findFutureTimestamp, AppliesTo::EventTime},
    FindingEntry{"false-idleness", findFalseIdleness, AppliesTo::EventTime},
    FindingEntry{"shard-skew", findShardSkew, AppliesTo::EventTime},
    FindingEntry{"late-data", findLateData, AppliesTo::EventTime},
    FindingEntry{"partial-late", findPartialLate, AppliesTo::EventTime},
    FindingEntry{"state-growth", findStateGrowth, AppliesTo::AnyTime},
    FindingEntry{"hot-shard", findHotShard, AppliesTo::AnyTime},
    FindingEntry{"all-silent", findAllSilent, AppliesTo::EventTime},
    FindingEntry{"unsorted-input", findUnsortedInput, AppliesTo::EventTime},
    FindingEntry{"time-zone", findTimeZone, AppliesTo::AnyTime},
};

} // namespace

std::vector<Finding> findingsOf(const Run& run, Progress& progress) {
    if (run.arrivals->size() == 0) {
        return {};
    }
    progress.begin("Looking for problems");
    RunSurvey survey(run, progress);
    for (const FindingEntry& entry : findingTable) {
        progress.check();
        if (entry.appliesTo == AppliesTo::EventTime && run.watermarks->followsClock()) {
            continue;
        }
        if (std::optional<Finding> finding = entry.detect(survey)) {
            finding->code = entry.code;
            survey.found.push_back(std::move(*finding));
        }
    }
    std::ranges::stable_sort(survey.found, std::greater(), &Finding::severity);
    return std::move(survey.found);
}

} // namespace tidemark
