#pragma once

// What the AWS tools read from the environment and from ~/.aws. Nothing here runs a program or opens a connection, so
// no instance metadata service is ever asked.

#include "engine/base/secret.h"
#include "engine/connectors/net/url.h"

#include <string>
#include <string_view>

namespace tidemark {

struct AwsCredentials {
    std::string accessKeyId;
    Secret secretAccessKey;
    Secret sessionToken;
};

/// The keys of `profile`; without one, those in the AWS variables, then those of AWS_PROFILE or the default profile.
/// Throws an Error that says where it looked.
[[nodiscard]] AwsCredentials awsCredentials(const std::string& profile = {});

/// AWS_REGION, AWS_DEFAULT_REGION or the profile's region. Empty if there is none.
[[nodiscard]] std::string awsRegion(const std::string& profile = {});

/// Where a service such as "kinesis" answers: AWS_ENDPOINT_URL_KINESIS, AWS_ENDPOINT_URL, the profile's endpoint_url,
/// or the region's own endpoint, China's included. Throws UsageError if `region` is not a region's name.
[[nodiscard]] Url awsEndpoint(std::string_view service, const std::string& region, const std::string& profile = {});

/// AWS_CA_BUNDLE or the profile's ca_bundle. Empty if there is none.
[[nodiscard]] std::string awsCaFile(const std::string& profile = {});

/// Throws UsageError unless the text is spelt like a region, and so is safe in a host name and a signature.
void checkAwsRegion(const std::string& region);

} // namespace tidemark
