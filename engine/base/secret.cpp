#include "engine/base/secret.h"

#include <cstdlib>

namespace tidemark {

Secret Secret::fromEnvironment(const char* variable) {
    return Secret(environmentValue(variable));
}

std::string withoutPassword(std::string_view url) {
    const std::size_t at = url.rfind('@');
    const std::size_t scheme = url.find("://");
    const std::size_t colon = url.find(':', scheme < at ? scheme + 1 : 0);
    if (at == std::string_view::npos || colon > at) {
        return std::string(url);
    }
    return std::string(url.substr(0, colon)).append(url.substr(at));
}

std::string environmentValue(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

} // namespace tidemark
