#pragma once

#include "engine/connectors/kinesis/kinesis_api.h"

namespace tidemark {

/// Sends one PutRecords at a time, and then again only its entries that failed.
[[nodiscard]] std::unique_ptr<StreamWriter> makeKinesisWriter(const KinesisTarget& target, Deliveries& deliveries,
                                                              Notify notify);

} // namespace tidemark
