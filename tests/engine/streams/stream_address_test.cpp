#include "engine/connectors/kinesis/kinesis_api.h"
#include "tests/engine/support/scratch_folder.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace tidemark {
namespace {

bool nameOneStream(std::string_view one, std::string_view other) {
    return StreamAddress::parse(one).isSameStream(StreamAddress::parse(other));
}

TEST(StreamAddress, isTakenAsPeopleTypeIt) {
    EXPECT_EQ(StreamAddress::parse(" Kafka://Broker-1, [::1]:9093/My.Topic/ ").url(),
              "kafka://broker-1:9092,[::1]:9093/My.Topic");
    EXPECT_EQ(StreamAddress::parse("kinesis://Trips?region=eu-west-1").region, "eu-west-1");
    EXPECT_EQ(StreamAddress::parse("kinesis://arn:aws:kinesis:us-east-1:123456789012:stream/Trips").name, "Trips");
}

TEST(StreamAddress, needsAllItsParts) {
    for (const char* text : {"kafka://", "kafka://host", "kafka:///topic", "kafka://host:port/topic", "kinesis://",
                             "kafka://host/a/b", "kinesis://a b", "kinesis://a?region=x.y", "arn:aws:s3:::bucket"}) {
        EXPECT_THROW(static_cast<void>(StreamAddress::parse(text)), UsageError) << text;
    }
}

TEST(StreamAddress, tellsStreamsApartByClusterRegionAndAccount) {
    EXPECT_TRUE(nameOneStream("kafka://a,b/t", "kafka://b:9092/t"));
    EXPECT_FALSE(nameOneStream("kafka://a/t", "kafka://b/t"));
    EXPECT_TRUE(nameOneStream("kinesis://t?region=eu-west-1", "arn:aws:kinesis:eu-west-1:1:stream/t"));
    EXPECT_FALSE(nameOneStream("kinesis://t?region=eu-west-1", "kinesis://t?region=eu-west-2"));
    EXPECT_FALSE(nameOneStream("arn:aws:kinesis:eu-west-1:1:stream/t", "arn:aws:kinesis:eu-west-1:2:stream/t"));
}

TEST(StreamAddress, ofAnArnLeadsToItsOwnRegionsEndpoint) {
    const ScratchFolder folder;
    ::unsetenv("AWS_ENDPOINT_URL");
    ::unsetenv("AWS_ENDPOINT_URL_KINESIS");
    ::setenv("AWS_CONFIG_FILE", folder.write("config", "").c_str(), 1);
    const std::string keys = "[tests]\naws_access_key_id = id\naws_secret_access_key = key\n";
    ::setenv("AWS_SHARED_CREDENTIALS_FILE", folder.write("credentials", keys).c_str(), 1);
    const auto endpointOf = [](std::string_view arn) {
        return kinesisTarget(StreamAddress::parse(arn), "tests").endpoint.location();
    };
    EXPECT_EQ(endpointOf("arn:aws-cn:kinesis:cn-northwest-1:123456789012:stream/t"),
              "https://kinesis.cn-northwest-1.amazonaws.com.cn");
    EXPECT_EQ(endpointOf("arn:aws-us-gov:kinesis:us-gov-west-1:123456789012:stream/t"),
              "https://kinesis.us-gov-west-1.amazonaws.com");
}

} // namespace
} // namespace tidemark
