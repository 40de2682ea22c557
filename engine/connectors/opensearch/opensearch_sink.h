#pragma once

#include "engine/connectors/export/destination.h"
#include "engine/connectors/net/url.h"

namespace tidemark {

inline constexpr const char* openSearchPasswordVariable = "TIDEMARK_OPENSEARCH_PASSWORD";

/// An index for each table. A document's id is its RowId, so sending it twice leaves one.
[[nodiscard]] std::unique_ptr<Sink> makeOpenSearchSink(const Url& url, const Destination& destination);

} // namespace tidemark
