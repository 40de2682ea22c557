#pragma once

// What a job's derive step takes and gives: a few thousand records' fields in, the table's rows out.

#include "engine/events/dictionary.h"
#include "engine/events/time.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// In a Time field that a record leaves out. A missing Number is NaN, and a missing Text is empty.
inline constexpr std::int64_t missingTime = EventTime::min().ms;

/// Texts packed side by side.
class TextList {
public:
    [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
    [[nodiscard]] std::string_view operator[](std::size_t index) const {
        const std::size_t begin = ends_[index] & ~noneBit;
        return {bytes_.data() + begin, (ends_[index + 1] & ~noneBit) - begin};
    }
    [[nodiscard]] bool isNone(std::size_t index) const { return (ends_[index + 1] & noneBit) != 0; }

    /// Begins or continues the text that the next add() ends.
    void addPart(std::string_view part) { bytes_.append(part); }
    void addPart(char letter) { bytes_.push_back(letter); }
    void add(std::string_view text) {
        addPart(text);
        ends_.push_back(bytes_.size());
    }
    /// Becomes noKey in the table.
    void addNone() { ends_.push_back(bytes_.size() | noneBit); }

    void truncate(std::size_t count) {
        ends_.resize(count + 1);
        bytes_.resize(ends_.back() & ~noneBit);
    }

private:
    static constexpr std::size_t noneBit = std::size_t{1} << 63U;

    std::string bytes_;
    std::vector<std::size_t> ends_{0};
};

/// The values of one field or column. Only the member for its type is used.
struct Values {
    std::vector<std::int64_t> times;
    std::vector<double> numbers;
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint32_t> codes; ///< For a Key column that can spell them; or noKey.
    TextList texts;

    void clear() {
        times.clear();
        numbers.clear();
        bytes.clear();
        codes.clear();
        texts.truncate(0);
    }
};

/// Consecutive good records.
struct Batch {
    std::uint32_t size = 0;
    std::vector<Values> fields;       ///< As FilePlan::want() numbered them.
    std::vector<std::uint8_t> passes; ///< Whether each meets every --where condition.
};

/// The rows that a batch becomes, in its order. A record may give several, or none: then it counts as skipped.
struct Rows {
    struct Refusal {
        std::uint32_t record;
        std::string reason;
    };

    std::vector<std::uint32_t> records; ///< Each row's place in the batch.
    std::vector<std::int64_t> times;    ///< Each row's event time.
    /// As in ReadPlan::columns. Each gets a value for every row, or none at all, which stands for missing values.
    std::vector<Values> columns;
    std::vector<Refusal> refusals;

    void add(std::uint32_t record, std::int64_t eventTime) {
        records.push_back(record);
        times.push_back(eventTime);
    }
    /// Rejects a record instead of adding rows for it. The reason is a phrase such as "the kind is not START or END".
    void reject(std::uint32_t record, std::string reason) { refusals.push_back({record, std::move(reason)}); }
};

} // namespace tidemark
