#pragma once

#include "engine/ingest/dataset.h"
#include "engine/jobs/output.h"
#include "engine/operators/ride_operator.h"

#include <memory>
#include <vector>

namespace tidemark {

/// Arrivals of a ride job as a result table, in the order of emission. Their fields are fetched part by part.
class RideOutput final : public Output {
public:
    enum class Shape {
        Event,    ///< A START or an END, and which it is.
        Start,    ///< A START.
        Pair,     ///< A START and its fare. The arrival is either.
        Unmatched ///< A START or a fare, and why it is alone.
    };

    /// `rows` are in the order in which the operator settles them. Those that it never does come at the end of the run.
    RideOutput(std::string name, Shape shape, std::shared_ptr<const Dataset> dataset,
               std::shared_ptr<const RideOperator> rides, std::vector<Position> rows);

    [[nodiscard]] std::size_t partCount() const override;
    [[nodiscard]] RowBatch part(std::size_t index) const override;
    [[nodiscard]] std::vector<Cursor> moments(std::size_t index) const override;
    [[nodiscard]] Changes changes(Cursor from, Cursor to) const override;

private:
    [[nodiscard]] Cursor momentOf(Position position) const;
    [[nodiscard]] std::size_t rowsBy(Cursor cursor) const;
    [[nodiscard]] RowBatch batchOf(std::size_t begin, std::size_t end) const;
    [[nodiscard]] std::string_view whyAlone(Position position) const;

    Shape shape_;
    std::shared_ptr<const Dataset> dataset_;
    std::shared_ptr<const RideOperator> rides_;
    std::vector<Position> rows_;
};

} // namespace tidemark
