#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace tidemark {

/// Shared between long work and whoever watches it. The watcher polls; every member is safe on any thread.
class Progress {
public:
    struct Reading {
        std::string activity;
        std::uint64_t done = 0;
        std::uint64_t total = 0; ///< 0 when unknown.
    };

    /// Starts a new phase, such as "Reading trips.csv". Throws Cancelled like check().
    void begin(std::string activity, std::uint64_t total = 0);
    /// Adds to the work done. Throws Cancelled like check().
    void advance(std::uint64_t amount = 1);
    /// Throws Cancelled once cancel() has been called.
    void check() const;

    /// Safe in a signal handler.
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool isCancelled() const { return cancelled_; }
    [[nodiscard]] Reading read() const;

private:
    mutable std::mutex mutex_;
    std::string activity_;
    std::uint64_t total_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace tidemark
