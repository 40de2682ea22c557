#include "engine/ingest/bytes/descriptor.h"
#include "engine/ingest/formats/parquet.h"
#include "engine/ingest/formats/parquet_wire.h"
#include "engine/ingest/values/texts.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace tidemark {
namespace {

std::string parquetHelperPath(const std::string& file) {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    for (const char* const place : {"../bin", ".", "../libexec/tidemark"}) {
        if (const auto path = folder / place / "tidemark-parquet"; std::filesystem::exists(path, ignored)) {
            return path;
        }
    }
    throw Error("{} is a Parquet file, but this Tidemark was built without Apache Arrow. Install micromamba and run "
                "./dev build, which then fetches libparquet; or convert the file to CSV.",
                file);
}

class ParquetProcess final : public Decoder {
public:
    ParquetProcess(SourcePtr source, std::vector<std::string> arguments) : source_(std::move(source)) {
        arguments.insert(arguments.begin(), parquetHelperPath(source_->name()));
        std::vector<char*> argv;
        for (std::string& argument : arguments) {
            argv.push_back(argument.data());
        }
        argv.push_back(nullptr);
        const Descriptor file(::open(source_->path().c_str(), O_RDONLY | O_CLOEXEC));
        std::array<int, 2> ends{-1, -1};
        if (!file.isOpen() || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw Error("Cannot read {}: {}.", source_->name(), lastSystemError());
        }
        output_ = Descriptor(ends[0]);
        const Descriptor writeEnd(ends[1]);
        ::fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, writeEnd.number(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, file.number(), parquet_wire::fileDescriptor);
        errno = ::posix_spawn(&process_, argv[0], &actions, nullptr, argv.data(), environ);
        const std::string cause = errno != 0 ? lastSystemError() : "";
        posix_spawn_file_actions_destroy(&actions);
        if (!cause.empty()) {
            throw Error("Cannot start {}, which reads Parquet: {}.", argv[0], cause);
        }
    }
    ParquetProcess(const ParquetProcess&) = delete;
    ParquetProcess& operator=(const ParquetProcess&) = delete;

    ~ParquetProcess() override {
        ::kill(process_, SIGKILL);
        while (::waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    bool fetch(Piece& piece, std::size_t) override {
        parquet_wire::Header header{};
        receive({reinterpret_cast<char*>(&header), sizeof header});
        if (header.kind == parquet_wire::Header::Kind::Rows && header.rows == 0) {
            return false;
        }
        const std::span<char> room = piece.room(sizeof header + header.size);
        std::memcpy(room.data(), &header, sizeof header);
        receive(room.subspan(sizeof header));
        piece.resize(room.size());
        if (header.kind == parquet_wire::Header::Kind::Failure) {
            throw Damaged(*source_, position_, printable(piece.text().substr(sizeof header)));
        }
        position_ += header.storedSize;
        return true;
    }

    [[nodiscard]] std::uint64_t position() const override { return position_; }

private:
    void receive(std::span<char> bytes) const {
        if (output_.read(bytes, source_->name()) < bytes.size()) {
            throw Error("tidemark-parquet stopped while reading {}. The file may be corrupt, or libparquet may be "
                        "gone: ./dev build fetches it again.",
                        source_->name());
        }
    }

    SourcePtr source_;
    Descriptor output_;
    pid_t process_ = 0;
    std::uint64_t position_ = 0;
};

} // namespace

bool recogniseParquet(const TextBlock& head, OpenFile& file, const InputSettings&) {
    if (!head.text.starts_with("PAR1") || (head.text.size() > 4 && head.text[4] >= ' ')) {
        return false;
    }
    file.bytes.source = onDisk(file.bytes);
    ParquetProcess process(file.bytes.source, {"fields"});
    const std::string message = process.take(1);
    file.firstBlock = process.take(1).append(Piece::padding, '\0');
    for (std::size_t at = sizeof(parquet_wire::Header); at < message.size();) {
        at += file.layout.fields.emplace_back(message.c_str() + at).size() + 1;
    }
    if (file.layout.fields.empty()) {
        throw Error("{} has no columns with one value a row.", file.layout.file);
    }
    return true;
}

std::unique_ptr<Decoder> openParquetAt(const OpenFile& file, const FieldSelection& selection, std::uint64_t record) {
    std::vector<std::string> arguments{"rows", std::to_string(record)};
    arguments.insert(arguments.end(), selection.fields.begin(), selection.fields.end());
    return std::make_unique<ParquetProcess>(file.bytes.source, std::move(arguments));
}

} // namespace tidemark
