#pragma once

#include "engine/base/error.h"
#include "engine/base/progress.h"
#include "engine/events/time.h"

#include <string_view>

namespace tidemark {

/// A failure that may pass: a lost connection, a busy server, throttling.
class TransientError : public Error {
public:
    using Error::Error;
};

/// Sleeps. Throws Cancelled as soon as the work is cancelled.
void pauseFor(Duration span, const Progress& progress);

/// Pauses that double, up to a few seconds each, until they add up to the patience.
class Backoff {
public:
    static constexpr Duration usualPatience = 1min;

    explicit Backoff(Duration patience = usualPatience) : patience_(patience) {}

    /// Pauses before the next try. Once the patience is spent it throws an Error that gives `cause`.
    void wait(std::string_view cause, const Progress& progress);
    /// After a try that got somewhere.
    void reset() { *this = Backoff(patience_); }

private:
    Duration patience_;
    Duration waited_ = 0ms;
    Duration next_ = 50ms;
};

/// Calls attempt() until it ends without a TransientError. It must be safe to repeat.
template <class Attempt>
auto retrying(const Progress& progress, const Attempt& attempt, Duration patience = Backoff::usualPatience) {
    for (Backoff backoff(patience);;) {
        try {
            return attempt();
        } catch (const TransientError& error) {
            backoff.wait(error.what(), progress);
        }
    }
}

} // namespace tidemark
