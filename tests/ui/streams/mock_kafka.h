#pragma once

#include <string>
#include <vector>

struct rd_kafka_s;
struct rd_kafka_mock_cluster_s;

namespace tidemark {

/// librdkafka's mock cluster in this process, with a topic "orders" of three partitions.
class MockKafka {
public:
    MockKafka();
    MockKafka(const MockKafka&) = delete;
    MockKafka& operator=(const MockKafka&) = delete;
    ~MockKafka();

    [[nodiscard]] std::string url(const std::string& topic = "orders") const;
    /// Stores the payloads in a partition, stamped with the time of day.
    void produce(int partition, const std::vector<std::string>& payloads) const;
    void setReachable(bool reachable) const;

private:
    rd_kafka_s* producer_;
    rd_kafka_mock_cluster_s* cluster_;
};

} // namespace tidemark
