#pragma once

#include <parquet/column_reader.h>

#include <cstdint>
#include <memory>
#include <string>

namespace tidemark {

/// Reads one column of one row group and writes it as parquet_wire.h says.
class ColumnWriter {
public:
    virtual ~ColumnWriter() = default;

    virtual void skip(std::int64_t rows) = 0;
    virtual void write(std::int64_t rows, std::string& message) = 0;
};

/// A null reader gives a column without values.
[[nodiscard]] std::unique_ptr<ColumnWriter> columnWriter(std::shared_ptr<parquet::ColumnReader> reader);

template <class Value>
void appendBytesOf(const Value& value, std::string& message) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
}

} // namespace tidemark
