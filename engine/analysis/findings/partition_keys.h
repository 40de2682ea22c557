#pragma once

#include "engine/jobs/run.h"

#include <optional>
#include <string_view>
#include <vector>

namespace tidemark {

/// The values of --partition-key.
struct PartitionKeys {
    struct Key {
        std::string_view text;
        ShardId shard = 0;
        std::uint64_t records = 0;
    };

    std::size_t distinct = 0;
    std::vector<Key> commonest; ///< A handful, the commonest first.
};

/// Those of one shard, or of all. There are none unless the run hashes a key.
[[nodiscard]] PartitionKeys partitionKeysOf(const Run& run, std::optional<ShardId> shard = {});

} // namespace tidemark
