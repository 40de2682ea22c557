// tidemark-parquet: reads a Parquet file for Tidemark. parquet_wire.h describes how they talk.

#include "engine/base/workers.h"
#include "engine/ingest/formats/parquet_wire.h"
#include "engine/ingest/parquet_helper/column_writer.h"

#include <arrow/io/file.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <vector>

namespace tidemark {
namespace {

using parquet_wire::Header;

void send(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) {
        std::_Exit(1); // Nobody is listening any more.
    }
}

void sendMessage(Header::Kind kind, std::string_view body) {
    std::string message;
    appendBytesOf(Header{kind, 0, body.size(), 0}, message);
    send(message.append(body));
}

class ParquetFile {
public:
    explicit ParquetFile(const std::string& path) {
        parquet::ReaderProperties properties;
        properties.set_page_checksum_verification(true);
        properties.enable_buffered_stream();
        PARQUET_ASSIGN_OR_THROW(const auto file, arrow::io::ReadableFile::Open(path));
        reader_ = parquet::ParquetFileReader::Open(file, properties);
        metadata_ = reader_->metadata();
        storedSize_ = file->GetSize().ValueOr(0);
    }

    /// Lists and maps have no one value for a row, and are left out.
    void sendFields() const {
        std::vector<std::string> names;
        std::string list;
        for (int i = 0; i < metadata_->num_columns(); ++i) {
            if (const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(i);
                column.max_repetition_level() == 0) {
                list += names.emplace_back(column.path()->ToDotString()) + '\0';
            }
        }
        sendMessage(Header::Kind::Fields, list);
        std::string messages;
        for (int group = 0; group < metadata_->num_row_groups(); ++group) {
            if (const std::int64_t rows = metadata_->RowGroup(group)->num_rows(); rows > 0) {
                return sendGroup(group, 0, std::min<std::int64_t>(rows, 1000), names, messages, [] {});
            }
        }
    }

    void sendRows(std::int64_t first, const std::vector<std::string>& names) const {
        std::vector<std::int64_t> starts{0};
        for (int group = 0; group < metadata_->num_row_groups(); ++group) {
            starts.push_back(starts.back() + metadata_->RowGroup(group)->num_rows());
        }
        const Workers workers(std::min(Workers().count(), 4U));
        std::vector<std::string> buffers(workers.count());
        workers.inOrder([&](std::size_t group, unsigned worker, const Workers::AwaitTurn& awaitTurn) {
            if (group + 1 < starts.size() && starts[group + 1] > first) {
                try {
                    sendGroup(static_cast<int>(group), std::max<std::int64_t>(first - starts[group], 0),
                              starts[group + 1] - starts[group], names, buffers[worker], awaitTurn);
                } catch (const std::exception&) {
                    awaitTurn();
                    throw;
                }
            }
            return group + 2 < starts.size();
        });
    }

private:
    void sendGroup(int index, std::int64_t begin, std::int64_t end, const std::vector<std::string>& names,
                   std::string& messages, const Workers::AwaitTurn& awaitTurn) const {
        constexpr std::size_t mostBuffered = std::size_t{8} << 20U;
        const auto group = reader_->RowGroup(index);
        std::vector<std::unique_ptr<ColumnWriter>> columns;
        for (const std::string& name : names) {
            const int column = metadata_->schema()->ColumnIndex(name);
            columns.emplace_back(columnWriter(column >= 0 ? group->Column(column) : nullptr))->skip(begin);
        }
        for (std::int64_t left = end - begin; left > 0;) {
            const std::int64_t rows = std::min<std::int64_t>(left, parquet_wire::mostRows);
            const std::size_t start = messages.size();
            appendBytesOf(Header{}, messages);
            for (const auto& column : columns) {
                column->write(rows, messages);
            }
            const Header header{Header::Kind::Rows, static_cast<std::uint32_t>(rows),
                                messages.size() - start - sizeof(Header),
                                static_cast<std::uint64_t>(storedSize_ * rows / std::max(metadata_->num_rows(), rows))};
            std::memcpy(&messages[start], &header, sizeof header);
            left -= rows;
            if (left == 0 || messages.size() > mostBuffered) {
                awaitTurn();
                send(messages);
                messages.clear();
            }
        }
    }

    std::unique_ptr<parquet::ParquetFileReader> reader_;
    std::shared_ptr<parquet::FileMetaData> metadata_;
    std::int64_t storedSize_ = 0;
};

/// Empty once Tidemark has no more.
std::vector<std::string> nextRequest() {
    std::string count;
    std::vector<std::string> words(std::getline(std::cin, count, '\0') ? std::stoul(count) : 0);
    for (std::string& word : words) {
        std::getline(std::cin, word, '\0');
    }
    return std::cin ? words : std::vector<std::string>();
}

void serve() {
    for (std::vector<std::string> words; !(words = nextRequest()).empty();) {
        const ParquetFile file(words[0]);
        words.at(1) == "fields" ? file.sendFields()
                                : file.sendRows(std::stoll(words.at(2)), {words.begin() + 3, words.end()});
        sendMessage(Header::Kind::Rows, {});
    }
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    if (argc != 2 || std::string_view(argv[1]) != "--serve") {
        std::fputs("tidemark starts this program to read Parquet files.\n", stderr);
        return 2;
    }
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    try {
        tidemark::serve();
        return 0;
    } catch (const std::exception& error) {
        tidemark::sendMessage(tidemark::parquet_wire::Header::Kind::Failure, error.what());
        return 1;
    }
}
