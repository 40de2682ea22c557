// The table of findings.

#include "engine/analysis/findings/detectors.h"
#include "engine/base/workers.h"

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

/// Runs each detector once, for whichever thread first needs its finding.
class Detection {
public:
    Detection(const Run& run, Progress& progress)
        : survey_(run, progress, [this](std::string_view code) {
              return findingAt(std::ranges::find(findingTable, code, &FindingEntry::code) - findingTable.begin());
          }) {}

    /// Null if that entry of the table finds nothing.
    const Finding* findingAt(std::size_t index) const {
        const std::optional<Finding>& finding = found_.at(index).get([&] { return detect(findingTable[index]); });
        return finding ? &*finding : nullptr;
    }

private:
    [[nodiscard]] std::optional<Finding> detect(const FindingEntry& entry) const {
        survey_.progress.check();
        if (entry.appliesTo == AppliesTo::EventTime && survey_.log.followsClock()) {
            return {};
        }
        std::optional<Finding> finding = entry.detect(survey_);
        if (finding) {
            finding->code = entry.code;
        }
        return finding;
    }

    RunSurvey survey_;
    std::array<Lazy<std::optional<Finding>>, findingTable.size()> found_;
};

} // namespace

std::vector<Finding> findingsOf(const Run& run, Progress& progress) {
    if (run.arrivals->size() == 0) {
        return {};
    }
    progress.begin("Looking for problems");
    const Detection detection(run, progress);
    Workers(run.scenario.threads).forEach(findingTable.size(), [&](std::size_t index, unsigned) {
        detection.findingAt(index);
    });
    std::vector<Finding> findings;
    for (std::size_t index = 0; index < findingTable.size(); ++index) {
        if (const Finding* finding = detection.findingAt(index)) {
            findings.push_back(*finding);
        }
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    return findings;
}

} // namespace tidemark
