#pragma once

#include "engine/events/cursor.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tidemark {

struct OutputColumn {
    enum class Type {
        Text,         ///< Texts. They may be the user's own, and must stay text.
        Integer,      ///< Integers.
        Number,       ///< Numbers; NaN is missing.
        Cents,        ///< Integers, written with two decimals.
        EpochMillis,  ///< Integers: a time, written as the number.
        ReadableTime, ///< Integers: a time, written as a date in the scenario's zone.
        Flag          ///< Integers: true or false.
    };

    std::string name;
    Type type = Type::Text;
    bool identifies = false; ///< Together, such columns tell a row from every other.
};

/// Consecutive rows of an output, by column.
struct RowBatch {
    using Texts = std::vector<std::string_view>;
    using Integers = std::vector<std::int64_t>;
    using Numbers = std::vector<double>;
    using Cells = std::variant<Texts, Integers, Numbers>;

    /// Stands for a missing value among Integers.
    static constexpr std::int64_t missing = std::numeric_limits<std::int64_t>::min();

    std::size_t size = 0;
    std::vector<Cells> columns;
    /// Holds those texts that do not point into the run, which must outlive the batch.
    std::shared_ptr<const void> storage;
};

/// One of a job's result tables. Files, servers and the results view all read it the same way. Safe on any thread.
class Output {
public:
    virtual ~Output() = default;

    /// "pickup_count": the file's name without its ending.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<OutputColumn>& columns() const { return columns_; }
    [[nodiscard]] std::uint64_t rowCount() const { return rowCount_; }
    [[nodiscard]] std::uint64_t rowsFiredAtEnd() const { return rowsFiredAtEnd_; }

    /// The rows with their final values, in file order, as parts of modest size that can be made in parallel.
    [[nodiscard]] virtual std::size_t partCount() const = 0;
    [[nodiscard]] virtual RowBatch part(std::size_t index) const = 0;
    /// When each row of a part is first emitted.
    [[nodiscard]] virtual std::vector<Cursor> moments(std::size_t index) const = 0;

    /// What a live sink sees while the replay moves from one cursor to a later one: the rows emitted in (from, to],
    /// with their values at `to`, and the earlier rows that they supersede, as merged sessions do.
    struct Changes {
        RowBatch written;
        RowBatch withdrawn;
    };
    [[nodiscard]] virtual Changes changes(Cursor from, Cursor to) const = 0;

protected:
    Output(std::string name, std::vector<OutputColumn> columns)
        : name_(std::move(name)), columns_(std::move(columns)) {}

    std::uint64_t rowCount_ = 0;
    std::uint64_t rowsFiredAtEnd_ = 0;

private:
    std::string name_;
    std::vector<OutputColumn> columns_;
};

} // namespace tidemark
