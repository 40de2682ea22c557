#include "engine/ingest/reading/evidence.h"

#include <array>

namespace tidemark {
namespace {

unsigned dateOrderVote(std::string_view text) {
    const bool mayTell = text.size() >= 6 && text.substr(1, 2).find_first_of("/.-") != std::string_view::npos;
    const auto time = mayTell ? readCommonTime(text) : std::nullopt;
    return static_cast<unsigned>(time ? time->evidentOrder() : DateOrder::Auto);
}

unsigned decimalMarkVote(std::string_view text) {
    return static_cast<unsigned>(evidentDecimalMark(text));
}

class BallotBox final : public RecordSink {
public:
    explicit BallotBox(unsigned (*vote)(std::string_view)) : vote_(vote) {}

    void take(const Record& record) override {
        for (const Cell& cell : record.fault.empty() && !isFull() ? record.cells : std::span<const Cell>()) {
            ++counts_.at(cell.kind == Cell::Kind::Text ? vote_(cell.text) : 0);
        }
    }

    [[nodiscard]] bool isFull() const { return counts_[1] + counts_[2] >= 200; }

    /// A few typing errors among many votes do not count.
    [[nodiscard]] unsigned outcome() const {
        return (20 * counts_[1] > counts_[2] ? 1U : 0U) | (20 * counts_[2] > counts_[1] ? 2U : 0U);
    }

private:
    unsigned (*vote_)(std::string_view);
    std::array<std::uint64_t, 3> counts_{};
};

} // namespace

Conventions Evidence::conventionsOf(std::size_t file) {
    return {[this, file] { return static_cast<DateOrder>(verdict(file, dateOrderVote)); },
            [this, file] { return static_cast<DecimalMark>(verdict(file, decimalMarkVote)); }};
}

unsigned Evidence::verdict(std::size_t file, Vote vote) {
    const std::scoped_lock lock(mutex_);
    unsigned votes = votesIn(file, vote);
    if (votes == 0) {
        for (std::size_t other = 0; other < files_->size(); ++other) {
            votes |= votesIn(other, vote);
        }
    }
    return votes == 3 ? 0 : votes;
}

unsigned Evidence::votesIn(std::size_t file, Vote vote) {
    if (const auto known = votes_.find({file, vote}); known != votes_.end()) {
        return known->second;
    }
    const PlannedFile& planned = (*files_)[file];
    FieldSelection selection{planned.file.layout.fields};
    BallotBox box(vote);
    parseFile(planned.file, selection, box, [&] {
        progress_->check();
        return !box.isFull();
    });
    return votes_[{file, vote}] = box.outcome();
}

} // namespace tidemark
