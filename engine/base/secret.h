#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace tidemark {

/// A password or a key. It cannot be formatted, printed or serialised: only reveal() gives its text.
class Secret {
public:
    Secret() = default;
    explicit Secret(std::string text) : text_(std::move(text)) {}

    /// Empty if the variable is unset.
    [[nodiscard]] static Secret fromEnvironment(const char* variable);

    [[nodiscard]] bool empty() const { return text_.empty(); }
    /// For the library call that needs it, and nothing else.
    [[nodiscard]] const std::string& reveal() const { return text_; }

private:
    std::string text_;
};

/// Asks the person for the password of an account such as "ann@db.example.org". Called on the working thread. Gives an
/// empty Secret where nobody can be asked, and may throw Cancelled.
using SecretPrompt = std::function<Secret(const std::string& account)>;

/// A URL as it may be shown or saved. It need not be well formed: a password typed with a bare "/" or "@" goes too.
[[nodiscard]] std::string withoutPassword(std::string_view url);

/// Empty if the variable is unset.
[[nodiscard]] std::string environmentValue(const char* variable);

} // namespace tidemark
