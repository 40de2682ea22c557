#include "engine/operators/window_rows.h"

namespace tidemark {

std::size_t WindowRows::bytes() const {
    return spans.size() * sizeof(Span) +
           size() * (sizeof(KeyId) + 2 * sizeof(std::uint32_t) + values.size() * sizeof(double));
}

void WindowRows::append(const Window& window, const WindowRows& other, std::uint32_t begin, std::uint32_t end) {
    const auto copy = [&](auto& to, const auto& from) {
        to.insert(to.end(), from.begin() + begin, from.begin() + end);
    };
    copy(keys, other.keys);
    copy(counts, other.counts);
    copy(openedBy, other.openedBy);
    values.resize(other.values.size());
    for (std::size_t measure = 0; measure < values.size(); ++measure) {
        copy(values[measure], other.values[measure]);
    }
    closeSpan(window);
}

void WindowRows::append(const WindowRows& other) {
    for (const Span& span : other.spans) {
        append(span.window, other, span.begin, span.end);
    }
}

void WindowRows::closeSpan(const Window& window) {
    const std::uint32_t begin = spans.empty() ? 0 : spans.back().end;
    const auto end = static_cast<std::uint32_t>(size());
    if (!spans.empty() && spans.back().window == window) {
        spans.back().end = end;
    } else if (end > begin) {
        spans.push_back({window, begin, end});
    }
}

} // namespace tidemark
