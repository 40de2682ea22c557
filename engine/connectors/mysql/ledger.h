#pragma once

#include "engine/connectors/mysql/table_shape.h"

#include <span>
#include <vector>

namespace tidemark {

/// Which of a table's rows one dataset wrote. The tables have no column that says so, so the table tidemark_exports
/// keeps an entry for each INSERT, written in the same transaction, with a hash of each row's id and values. A row is
/// ours only while both still match: ids alone would claim other people's rows after a TRUNCATE.
class Ledger {
public:
    struct OwnRow {
        std::int64_t id;
        std::uint64_t values; ///< Their hash.
        std::int64_t entry;
        bool hasTodaysColumns;
    };

    Ledger(const TableShape& shape, const std::string& dataset);

    /// Creates tidemark_exports if it is missing.
    static void provide(MysqlConnection& connection, const Progress& progress);

    [[nodiscard]] std::vector<OwnRow> findOwnRows(MysqlConnection& connection, const Progress& progress);
    /// Notes the rows of one INSERT.
    void record(std::span<const std::int64_t> ids, std::span<const std::uint64_t> values, MysqlConnection& connection,
                const Progress& progress) const;
    /// Removes the entries that findOwnRows() read, except those of rows that stay.
    void prune(std::span<const OwnRow> staying, MysqlConnection& connection, const Progress& progress) const;

private:
    const TableShape* shape_;
    std::string dataset_;
    std::vector<std::int64_t> entries_;
};

/// Deletes rows by their key. Both names are quoted.
void deleteByKey(std::string_view table, std::string_view key, std::vector<std::int64_t> ids,
                 MysqlConnection& connection, const Progress& progress);

/// A cell of an integer column.
[[nodiscard]] std::int64_t integerIn(std::optional<std::string_view> cell);

} // namespace tidemark
