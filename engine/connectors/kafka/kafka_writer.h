#pragma once

#include "engine/connectors/kafka/kafka_settings.h"
#include "engine/connectors/streams/stream.h"

namespace tidemark {

/// Puts a key in the partition that Java's producer would choose, and keeps each partition's order through retries.
[[nodiscard]] std::unique_ptr<StreamWriter> makeKafkaWriter(const StreamAddress& address,
                                                            const KafkaProperties& properties, Deliveries& deliveries,
                                                            RecordStamp stamp);

} // namespace tidemark
