#pragma once

#include "engine/analysis/finding.h"
#include "engine/analysis/shared/phrases.h"
#include "engine/analysis/shared/shard_gaps.h"

#include <optional>
#include <vector>

namespace tidemark {

/// What several findings need to know about a run that has arrivals. Each part is computed when first asked for.
class RunSurvey {
public:
    RunSurvey(const Run& surveyed, Progress& watched);

    const Run& run;
    const Arrivals& arrivals;
    const WatermarkLog& log;
    Progress& progress;
    const Phrases say;
    std::vector<Finding> found; ///< By the entries earlier in the table.

    [[nodiscard]] const Finding* earlier(std::string_view code) const;

    [[nodiscard]] Cursor lastArrival() const { return arrivals.momentOf(arrivals.size() - 1); }
    [[nodiscard]] Duration span() const { return lastArrival().time - arrivals.time(0); }
    /// The sources once every record has come and before any more time passes, and once nothing more can change.
    [[nodiscard]] const SourceState& atLastArrival();
    [[nodiscard]] const SourceState& atEnd();
    [[nodiscard]] const ShardGaps& gaps();

    /// Whether it was more than chance that gave records their shards.
    [[nodiscard]] bool shardsAreKeyedOrRecorded() const;
    /// The time from one result to the next: the slide, a session's gap, or a minute without windows.
    [[nodiscard]] Duration resultPeriod() const;

    /// Whether most result rows waited for the end of the input, and the fastest shard would have released some.
    [[nodiscard]] bool mostRowsWereHeld();
    /// Adds how many rows waited for the end, and where the watermark stopped.
    void addStallEvidence(Finding& finding);
    /// Appends which of the shards and arrival times were invented.
    [[nodiscard]] std::string withInventions(const std::string& message) const;

private:
    struct Waiting {
        std::uint64_t rows = 0;
        std::uint64_t of = 0;
    };
    [[nodiscard]] Waiting waitingRows() const;

    std::optional<SourceState> atLastArrival_;
    std::optional<SourceState> atEnd_;
    std::optional<ShardGaps> gaps_;
};

[[nodiscard]] inline Finding::Severity warningIf(bool condition) {
    return condition ? Finding::Severity::Warning : Finding::Severity::Info;
}

} // namespace tidemark
