#pragma once

// Parquet, through a helper process: libparquet loads over a hundred libraries, its own OpenSSL among them.

#include "engine/ingest/formats/formats.h"

namespace tidemark {

bool recogniseParquet(const TextBlock& head, OpenFile& file, const InputSettings& settings);
/// Each piece is one message of the helper's.
[[nodiscard]] std::unique_ptr<Decoder> openParquetAt(const OpenFile& file, const FieldSelection& selection,
                                                     std::uint64_t record);
[[nodiscard]] std::size_t cutParquet(std::string_view text, const Layout& layout);
[[nodiscard]] std::unique_ptr<RecordParser> parquetParser(const Layout& layout, FieldSelection& selection);

} // namespace tidemark
