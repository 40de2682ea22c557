#pragma once

#include <mutex>
#include <optional>

namespace tidemark {

/// A value that the first thread to ask for it makes, while any others wait.
template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(Make make) const {
        const std::scoped_lock lock(mutex_);
        return value_ ? *value_ : value_.emplace(make());
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<Value> value_;
};

} // namespace tidemark
