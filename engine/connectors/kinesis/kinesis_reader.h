#pragma once

#include "engine/connectors/kinesis/kinesis_api.h"

namespace tidemark {

/// Polls the shards that were listed, and those that splits and merges add. A shard is read only after its parents.
[[nodiscard]] std::unique_ptr<StreamReader> makeKinesisReader(const KinesisTarget& target,
                                                              const std::vector<KinesisShard>& listed,
                                                              CaptureRecorder& recorder, const Notify& notify,
                                                              const Progress& progress);

} // namespace tidemark
