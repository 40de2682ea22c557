#pragma once

#include "engine/connectors/kafka/kafka_client.h"
#include "engine/connectors/streams/stream.h"

namespace tidemark {

/// What a reader needs of its consumer.
[[nodiscard]] KafkaProperties kafkaReaderDefaults();

/// Reads partitions directly by offset, so no consumer group learns of it.
[[nodiscard]] std::unique_ptr<StreamReader> makeKafkaReader(KafkaClient& consumer, int partitions,
                                                            CaptureRecorder& recorder, Notify notify,
                                                            const Progress& progress);

} // namespace tidemark
