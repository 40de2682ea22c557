#pragma once

#include "engine/replay/faults_scope.h"

namespace tidemark {

/// Passes each shard's records through a queue that keeps their order, where lags, pauses, backlogs, busy readers and
/// unread parents hold them back. Then writes the shard events anew.
void queueInShards(FaultedStream& stream, const std::vector<ShardLife>& lives);

} // namespace tidemark
