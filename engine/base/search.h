#pragma once

namespace tidemark {

/// The first integer in [begin, end) for which `holds` is true, or `end`. Once true, it must stay true.
template <class Index, class Predicate>
[[nodiscard]] Index firstWhere(Index begin, Index end, Predicate holds) {
    while (begin < end) {
        const Index middle = begin + (end - begin) / 2;
        if (holds(middle)) {
            end = middle;
        } else {
            begin = middle + 1;
        }
    }
    return begin;
}

/// The same, quicker where the answer lies near `begin`.
template <class Index, class Predicate>
[[nodiscard]] Index firstNearWhere(Index begin, Index end, Predicate holds) {
    Index stride = 1;
    while (stride < end - begin && !holds(begin + stride - 1)) {
        begin += stride;
        stride *= 2;
    }
    return firstWhere(begin, stride < end - begin ? begin + stride : end, holds);
}

} // namespace tidemark
