#include "engine/base/progress.h"

#include "engine/base/error.h"

namespace tidemark {

void Progress::begin(std::string activity, std::uint64_t total) {
    check();
    const std::scoped_lock lock(mutex_);
    activity_ = std::move(activity);
    total_ = total;
    done_ = 0;
}

void Progress::advance(std::uint64_t amount) {
    done_.fetch_add(amount, std::memory_order_relaxed);
    check();
}

void Progress::check() const {
    if (cancelled_) {
        throw Cancelled();
    }
}

Progress::Reading Progress::read() const {
    const std::scoped_lock lock(mutex_);
    return {activity_, done_, total_};
}

} // namespace tidemark
