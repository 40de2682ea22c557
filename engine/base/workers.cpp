#include "engine/base/workers.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace tidemark {
namespace {

/// Unwinds a task that waits for a turn which will never come, because an earlier task failed.
struct Abandoned {};

void runOnThreads(unsigned threads, const std::function<void(unsigned)>& body, const std::function<void()>& abandon) {
    std::exception_ptr failure;
    std::once_flag first;
    const auto guarded = [&](unsigned worker) {
        try {
            body(worker);
        } catch (const Abandoned&) {
            return;
        } catch (...) {
            std::call_once(first, [&] { failure = std::current_exception(); });
            abandon();
        }
    };
    if (threads <= 1) {
        guarded(0);
    } else {
        // The caller only waits. What it allocated as a worker would lie between the small objects that it has made for
        // all workers to read, and writing to those cache lines would slow every one of them.
        std::vector<std::jthread> team;
        for (unsigned worker = 0; worker < threads; ++worker) {
            team.emplace_back(guarded, worker);
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace

Workers::Workers(unsigned count) : count_(count != 0 ? count : std::max(1U, std::thread::hardware_concurrency())) {}

void Workers::forEach(std::size_t tasks, const std::function<void(std::size_t, unsigned)>& task) const {
    std::atomic<std::size_t> next = 0;
    runOnThreads(
        static_cast<unsigned>(std::min<std::size_t>(count_, tasks)),
        [&](unsigned worker) {
            for (std::size_t index = next++; index < tasks; index = next++) {
                task(index, worker);
            }
        },
        [&] { next = tasks; });
}

void Workers::forRanges(std::size_t size, std::size_t step,
                        const std::function<void(std::size_t, std::size_t)>& task) const {
    forEach((size + step - 1) / step,
            [&](std::size_t index, unsigned) { task(index * step, std::min(size, (index + 1) * step)); });
}

void Workers::inOrder(const std::function<bool(std::size_t, unsigned, const AwaitTurn&)>& task) const {
    std::mutex mutex;
    std::condition_variable changed;
    std::size_t turn = 0;
    bool failed = false;
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> more = true;

    const auto work = [&](unsigned worker) {
        while (more) {
            const std::size_t index = next++;
            const AwaitTurn awaitTurn = [&] {
                std::unique_lock lock(mutex);
                changed.wait(lock, [&] { return failed || turn == index; });
                if (failed) {
                    throw Abandoned();
                }
            };
            if (!task(index, worker, awaitTurn)) {
                more = false;
            }
            awaitTurn();
            const std::scoped_lock lock(mutex);
            ++turn;
            changed.notify_all();
        }
    };
    runOnThreads(count_, work, [&] {
        const std::scoped_lock lock(mutex);
        more = false;
        failed = true;
        changed.notify_all();
    });
}

} // namespace tidemark
