#pragma once

#include "engine/connectors/export/destination.h"
#include "engine/connectors/net/url.h"

namespace tidemark {

inline constexpr const char* mysqlPasswordVariable = "TIDEMARK_MYSQL_PASSWORD";

/// A table for each output. A pass is one transaction, so readers see all of an export or none of it.
[[nodiscard]] std::unique_ptr<Sink> makeMysqlSink(const Url& url, const Destination& destination);

} // namespace tidemark
