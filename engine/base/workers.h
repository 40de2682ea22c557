#pragma once

#include <cstddef>
#include <functional>

namespace tidemark {

/// The engine's only way to use threads. One worker means no thread at all: the caller does the work.
/// The first exception that a task throws stops the others and is thrown again to the caller.
class Workers {
public:
    /// Waits until every earlier task has ended. A task calls it before the part that must happen in order.
    using AwaitTurn = std::function<void()>;

    /// 0 stands for all cores.
    explicit Workers(unsigned count = 0);

    [[nodiscard]] unsigned count() const { return count_; }

    /// Runs task(index, worker) for each index below `tasks`.
    void forEach(std::size_t tasks, const std::function<void(std::size_t index, unsigned worker)>& task) const;

    /// Cuts [0, size) into ranges of `step` and runs task(begin, end) for each.
    void forRanges(std::size_t size, std::size_t step,
                   const std::function<void(std::size_t begin, std::size_t end)>& task) const;

    /// Runs tasks 0, 1, 2 and so on until one returns false. At most count() are under way at once.
    void inOrder(const std::function<bool(std::size_t index, unsigned worker, const AwaitTurn&)>& task) const;

private:
    unsigned count_;
};

} // namespace tidemark
