#include "tests/ui/streams/mock_kafka.h"

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <stdexcept>

namespace tidemark {

MockKafka::MockKafka() {
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set(conf, "test.mock.num.brokers", "1", nullptr, 0);
    rd_kafka_conf_set_log_cb(conf, nullptr);
    producer_ = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
    cluster_ = rd_kafka_handle_mock_cluster(producer_);
    rd_kafka_mock_topic_create(cluster_, "orders", 3, 1);
}

MockKafka::~MockKafka() {
    rd_kafka_destroy(producer_);
}

std::string MockKafka::url(const std::string& topic) const {
    return "kafka://" + std::string(rd_kafka_mock_cluster_bootstraps(cluster_)) + "/" + topic;
}

void MockKafka::produce(int partition, const std::vector<std::string>& payloads) const {
    rd_kafka_topic_t* topic = rd_kafka_topic_new(producer_, "orders", nullptr);
    for (std::string payload : payloads) {
        rd_kafka_produce(topic, partition, RD_KAFKA_MSG_F_COPY, payload.data(), payload.size(), nullptr, 0, nullptr);
    }
    const rd_kafka_resp_err_t error = rd_kafka_flush(producer_, 60'000);
    rd_kafka_topic_destroy(topic);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
        throw std::runtime_error(rd_kafka_err2str(error));
    }
}

void MockKafka::setReachable(bool reachable) const {
    (reachable ? rd_kafka_mock_broker_set_up : rd_kafka_mock_broker_set_down)(cluster_, 1);
}

} // namespace tidemark
