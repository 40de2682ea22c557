#include "engine/ingest/sandbox_source.h"

#include "engine/ingest/values/texts.h"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark {

std::shared_ptr<const Source> sandboxSource(const std::vector<SandboxRecord>& records) {
    std::string capture = "{\"format\":\"tidemark-capture\",\"version\":1,\"source\":\"sandbox\"}\n";
    unsigned shards = 1;
    for (const SandboxRecord& record : records) {
        shards = std::max(shards, record.shard + 1U);
        capture += fmt::format(R"({{"shard":"shard {}","ts":{},"payload":)", record.shard, record.arrival.ms);
        appendJsonString(record.text, capture);
        capture += "}\n";
    }
    for (unsigned shard = 0; shard < shards; ++shard) {
        capture += fmt::format("{{\"shard\":\"shard {}\",\"event\":\"start\"}}\n", shard);
    }
    return memorySource("sandbox", std::move(capture));
}

} // namespace tidemark
