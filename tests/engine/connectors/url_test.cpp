#include "engine/base/error.h"
#include "engine/connectors/net/url.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tidemark {
namespace {

std::string anyPassword() {
    return "SECRET" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a1:/@?#%[] \\'"))) + "SECRET";
}

} // namespace

TEST(Url, noPasswordShowsHoweverItIsTyped) {
    EXPECT_TRUE(rc::check([] {
        const std::string typed = "mysql://ann:" + anyPassword() + "@db.example:3306/traffic";
        RC_ASSERT(withoutPassword(typed) == "mysql://ann@db.example:3306/traffic");
        std::string shown;
        try {
            const Url url = Url::parse(typed);
            shown = url.user + url.location();
        } catch (const UsageError& error) {
            shown = error.what();
        }
        RC_ASSERT(shown.find("SECRET") == std::string::npos);
    }));
}

TEST(Url, anEncodedPasswordIsReadBack) {
    EXPECT_TRUE(rc::check([] {
        const std::string password = anyPassword();
        std::string encoded;
        for (const char letter : password) {
            encoded += fmt::format("%{:02x}", int{letter});
        }
        RC_ASSERT(Url::parse("https://ann:" + encoded + "@search.example/").password.reveal() == password);
    }));
}

TEST(Url, onlyThisMachineIsLoopback) {
    EXPECT_TRUE(Url::parse("mysql://127.0.0.1:3306/db").isLoopback());
    EXPECT_TRUE(Url::parse("http://[::1]:9200").isLoopback());
    EXPECT_FALSE(Url::parse("mysql://127.0.0.1.example.org/db").isLoopback());
    EXPECT_FALSE(Url::parse("mysql://localhost@db.example/db").isLoopback());
}

} // namespace tidemark
