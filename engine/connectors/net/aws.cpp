#include "engine/connectors/net/aws.h"

#include "engine/base/atomic_file.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <absl/strings/ascii.h>

#include <filesystem>
#include <initializer_list>
#include <map>

namespace tidemark {
namespace {

using AwsProfile = std::map<std::string, std::string>;

std::string firstInEnvironment(std::initializer_list<const char*> variables, std::string otherwise) {
    for (const char* variable : variables) {
        if (std::string value = environmentValue(variable); !value.empty()) {
            return value;
        }
    }
    return otherwise;
}

std::string awsProfileName(const std::string& chosen) {
    return chosen.empty() ? firstInEnvironment({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}, "default") : chosen;
}

std::string awsFile(const char* variable, std::string_view name) {
    return firstInEnvironment({variable}, fmt::format("{}/.aws/{}", environmentValue("HOME"), name));
}

void addAwsSection(AwsProfile& profile, const std::string& file, const std::string& section) {
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored)) {
        return;
    }
    bool inside = false;
    for (const std::string& line : split(readFile(file), '\n')) {
        const std::string_view text = line;
        if (text.starts_with('[')) {
            inside = trimmed(text.substr(1, text.find(']') - 1)) == section;
        } else if (const std::size_t equals = text.find('='); inside && equals != std::string_view::npos) {
            profile[absl::AsciiStrToLower(std::string(trimmed(text.substr(0, equals))))] =
                trimmed(text.substr(equals + 1));
        }
    }
}

AwsProfile readAwsProfile(const std::string& chosen) {
    const std::string name = awsProfileName(chosen);
    AwsProfile profile;
    addAwsSection(profile, awsFile("AWS_CONFIG_FILE", "config"), name == "default" ? name : "profile " + name);
    addAwsSection(profile, awsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials"), name);
    return profile;
}

} // namespace

AwsCredentials awsCredentials(const std::string& profile) {
    AwsCredentials credentials{environmentValue("AWS_ACCESS_KEY_ID"), Secret::fromEnvironment("AWS_SECRET_ACCESS_KEY"),
                               Secret::fromEnvironment("AWS_SESSION_TOKEN")};
    if (!profile.empty() || credentials.accessKeyId.empty()) {
        AwsProfile values = readAwsProfile(profile);
        credentials = {values["aws_access_key_id"], Secret(values["aws_secret_access_key"]),
                       Secret(values["aws_session_token"])};
    }
    if (credentials.accessKeyId.empty() || credentials.secretAccessKey.empty()) {
        throw Error(
            "No AWS keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or put keys in the profile \"{}\" of "
            "{}. For single sign-on or a role, `aws configure export-credentials --format env` prints them.",
            awsProfileName(profile), awsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials"));
    }
    return credentials;
}

std::string awsRegion(const std::string& profile) {
    return firstInEnvironment({"AWS_REGION", "AWS_DEFAULT_REGION"}, readAwsProfile(profile)["region"]);
}

Url awsEndpoint(std::string_view service, const std::string& region, const std::string& profile) {
    checkAwsRegion(region);
    const std::string ownVariable = "AWS_ENDPOINT_URL_" + absl::AsciiStrToUpper(std::string(service));
    const std::string chosen =
        firstInEnvironment({ownVariable.c_str(), "AWS_ENDPOINT_URL"}, readAwsProfile(profile)["endpoint_url"]);
    const std::string_view country = region.starts_with("cn-") ? ".cn" : "";
    return Url::parse(chosen.empty() ? fmt::format("https://{}.{}.amazonaws.com{}", service, region, country) : chosen);
}

std::string awsCaFile(const std::string& profile) {
    return firstInEnvironment({"AWS_CA_BUNDLE"}, readAwsProfile(profile)["ca_bundle"]);
}

void checkAwsRegion(const std::string& region) {
    if (region.empty()) {
        throw UsageError("No AWS region: set AWS_REGION, or give the profile one.");
    }
    if (region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
        throw UsageError("\"{}\" is not an AWS region, such as eu-west-1.", region);
    }
}

} // namespace tidemark
