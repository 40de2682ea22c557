#pragma once

#include "engine/connectors/streams/stream_access.h"

#include <map>
#include <string>
#include <string_view>

namespace tidemark {

/// librdkafka's properties by name. Some values are secrets, so none goes into a message.
using KafkaProperties = std::map<std::string, std::string>;

/// Reads a client's properties file, written for librdkafka, kcat or Kafka's Java tools.
[[nodiscard]] KafkaProperties parseKafkaProperties(std::string_view text, const std::string& fileName);

/// The person's file, options and secrets as properties that librdkafka takes. It asks for a password that SASL needs,
/// and leaves out whatever would choose another cluster or touch a consumer group.
[[nodiscard]] KafkaProperties kafkaProperties(const StreamAccess& access, const std::string& brokers);

} // namespace tidemark
