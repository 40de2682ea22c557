#pragma once

#include "engine/operators/window_operator.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace tidemark {

/// An array of accumulators, each with a count and a partial value for every measure.
class Tallies {
public:
    /// `measures` must outlive this.
    Tallies(std::span<const Measure> measures, std::size_t size)
        : measures_(measures), heads_(size), partials_(size * measures.size()) {}

    [[nodiscard]] std::size_t size() const { return heads_.size(); }
    [[nodiscard]] bool isEmpty(std::size_t index) const { return heads_[index].count == 0; }

    void add(std::size_t index, Position position, Row row) {
        Head& head = heads_[index];
        ++head.count;
        head.openedBy = std::min(head.openedBy, position);
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            if (const double value = measures_[m].column[row]; !std::isnan(value)) {
                combine(partial(index, m), {value, 1}, measures_[m].function);
            }
        }
    }

    void merge(std::size_t index, const Tallies& other, std::size_t otherIndex) {
        heads_[index].count += other.heads_[otherIndex].count;
        heads_[index].openedBy = std::min(heads_[index].openedBy, other.heads_[otherIndex].openedBy);
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            combine(partial(index, m), other.partial(otherIndex, m), measures_[m].function);
        }
    }

    void assign(std::size_t index, const Tallies& other, std::size_t otherIndex) {
        heads_[index] = other.heads_[otherIndex];
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            partial(index, m) = other.partial(otherIndex, m);
        }
    }

    void clear(std::size_t index) {
        heads_[index] = {};
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            partial(index, m) = {};
        }
    }

    /// Adds an empty accumulator at the end, and returns its index.
    std::size_t grow() {
        heads_.emplace_back();
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            partials_.emplace_back();
        }
        return size() - 1;
    }

    void shrink(std::size_t size) {
        heads_.resize(size);
        partials_.resize(size * measures_.size());
    }

    /// Adds an accumulator's results to `rows` as the row of `key`.
    void emit(std::size_t index, KeyId key, WindowRows& rows) const {
        rows.keys.push_back(key);
        rows.counts.push_back(heads_[index].count);
        rows.openedBy.push_back(heads_[index].openedBy);
        for (std::size_t m = 0; m < measures_.size(); ++m) {
            const auto [value, count] = partial(index, m);
            const bool isMean = measures_[m].function == Aggregate::Function::Avg;
            rows.values[m].push_back(count == 0 ? std::nan("") : (isMean ? value / count : value));
        }
    }

private:
    struct Head {
        std::uint32_t count = 0;
        Position openedBy = ~Position{0};
    };

    /// Missing values are left out, as in SQL, so each measure has a count of its own.
    struct Partial {
        double value = 0;
        std::uint32_t count = 0;
    };

    static void combine(Partial& into, Partial other, Aggregate::Function function) {
        if (function == Aggregate::Function::Sum || function == Aggregate::Function::Avg) {
            into.value += other.value;
        } else if (into.count == 0) {
            into.value = other.value;
        } else if (other.count > 0) {
            into.value = function == Aggregate::Function::Min ? std::min(into.value, other.value)
                                                              : std::max(into.value, other.value);
        }
        into.count += other.count;
    }

    [[nodiscard]] Partial& partial(std::size_t index, std::size_t m) { return partials_[index * measures_.size() + m]; }
    [[nodiscard]] Partial partial(std::size_t index, std::size_t m) const {
        return partials_[index * measures_.size() + m];
    }

    std::span<const Measure> measures_;
    std::vector<Head> heads_;
    std::vector<Partial> partials_;
};

} // namespace tidemark
