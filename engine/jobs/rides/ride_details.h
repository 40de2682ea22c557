#pragma once

// A ride event's or a fare's fields wait on disk until an output or a view asks for them. They are packed as the times,
// the numbers, then the ride id and the other texts, each behind its length.

#include "engine/ingest/batch.h"
#include "engine/ingest/meanings.h"
#include "engine/ingest/spilled_texts.h"
#include "engine/jobs/output.h"

#include <cstring>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tidemark {

/// The fields that a kind of record has, whatever file it comes from.
struct DetailsSchema {
    struct Field {
        std::string_view name;
        Meaning meaning;
    };

    std::vector<std::string_view> times;
    std::vector<Field> numbers;
    std::vector<Field> texts;
};

inline constexpr unsigned ridesInput = 0;
inline constexpr unsigned faresInput = 1;

[[nodiscard]] const DetailsSchema& detailsSchemaOf(unsigned input);

/// Packs one record, whose values are given in the order of its schema.
class DetailsPacker {
public:
    void addTime(std::int64_t time) { addBytes(time); }
    void addNumber(double number) { addBytes(number); }
    void addText(std::string_view text) {
        addBytes(static_cast<std::uint32_t>(text.size()));
        std::copy_n(text.data(), text.size(), reserve(text.size()));
    }
    /// The record, valid until the next is begun.
    [[nodiscard]] std::string_view finish() { return {bytes_.data(), std::exchange(size_, 0)}; }

private:
    [[nodiscard]] char* reserve(std::size_t count) {
        if (size_ + count > bytes_.size()) {
            bytes_.resize(2 * (size_ + count));
        }
        return &bytes_[std::exchange(size_, size_ + count)];
    }

    template <class Value>
    void addBytes(Value value) {
        std::memcpy(reserve(sizeof value), &value, sizeof value);
    }

    std::string bytes_;
    std::size_t size_ = 0;
};

/// Unpacks records of one input into columns.
class DetailsColumns {
public:
    /// The texts are copied into `storage`.
    DetailsColumns(const Dataset& dataset, unsigned input, std::size_t rows, std::pmr::memory_resource& storage);

    /// All but the ride id. Names that are among `taken` get a prefix.
    [[nodiscard]] static std::vector<OutputColumn> describe(const Dataset& dataset, unsigned input,
                                                            std::span<const OutputColumn> taken);

    /// Returns the ride id.
    std::string_view add(Row row);
    void addMissing();

    void moveInto(RowBatch& batch);

private:
    SpilledTexts spilled_;
    std::pmr::memory_resource* storage_;
    std::vector<RowBatch::Integers> times_;
    std::vector<RowBatch::Numbers> numbers_;
    std::vector<RowBatch::Texts> texts_;
};

} // namespace tidemark
