#pragma once

#include "engine/base/workers.h"
#include "engine/events/event_table.h"

#include <optional>

namespace tidemark {

struct SortedTimes {
    TimeColumn times;
    Column<std::uint32_t> from; ///< The index that each had before.
};

/// A stable sort. Nothing if the times are in order already.
[[nodiscard]] std::optional<SortedTimes> sortTimes(const TimeColumn& times, const Workers& workers);

/// A column whose values are valueAt(0), valueAt(1) and so on, made in parallel.
template <class T, class ValueAt>
[[nodiscard]] Column<T> tabulate(std::size_t size, const Workers& workers, ValueAt valueAt) {
    Column<T> column(size);
    workers.forRanges(size, Column<T>::chunkSize, [&](std::size_t begin, std::size_t end) {
        T* values = &column.slot(begin);
        for (std::size_t index = begin; index < end; ++index) {
            *values++ = valueAt(index);
        }
    });
    return column;
}

/// values[from[0]], values[from[1]] and so on.
template <class T>
[[nodiscard]] Column<T> gather(const Column<T>& values, const Column<std::uint32_t>& from, const Workers& workers) {
    return tabulate<T>(from.size(), workers, [&](std::size_t index) { return values[from[index]]; });
}

} // namespace tidemark
