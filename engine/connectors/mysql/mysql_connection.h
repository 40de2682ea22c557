#pragma once

#include "engine/connectors/export/destination.h"
#include "engine/connectors/net/url.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct st_mysql;

namespace tidemark {

/// One session with MySQL or MariaDB, in strict mode and with backslashes as ordinary characters. Closing it rolls back
/// what is not committed. A failure that a new session may mend is a TransientError.
class MysqlConnection {
public:
    using Row = std::span<const std::optional<std::string_view>>;

    MysqlConnection(const Url& url, const Destination& destination, const Progress& progress);
    MysqlConnection(const MysqlConnection&) = delete;
    MysqlConnection& operator=(const MysqlConnection&) = delete;
    ~MysqlConnection();

    /// Cancelling cuts the connection.
    void execute(std::string_view sql, const Progress& progress, const std::function<void(Row)>& visit = {});
    /// The first cell of the result; empty if there is none.
    [[nodiscard]] std::string valueOf(std::string_view sql, const Progress& progress);
    /// The id of the first row that the last statement inserted.
    [[nodiscard]] std::int64_t firstInsertedId() const;

private:
    void run(std::string_view sql, const std::function<void(Row)>& visit);
    [[noreturn]] void fail() const;

    std::string server_;
    std::unique_ptr<st_mysql, void (*)(st_mysql*)> handle_;
    int socket_ = -1; ///< A duplicate, since the library closes its own on any failure.
};

} // namespace tidemark
