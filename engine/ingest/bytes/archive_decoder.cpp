#include "engine/ingest/bytes/decoder.h"

#include <archive.h>
#include <archive_entry.h>

#include <cstdio>
#include <exception>
#include <optional>

namespace tidemark {
namespace {

class ArchiveDecoder final : public Decoder {
public:
    enum class Holds { Stream, Members };

    ArchiveDecoder(SourcePtr source, Holds holds) : source_(std::move(source)) {
        archive* const handle = archive_.get();
        if (holds == Holds::Members) {
            archive_read_support_format_zip(handle);
            archive_read_support_format_tar(handle);
            archive_read_set_seek_callback(handle, seek);
        } else {
            archive_read_support_filter_zstd(handle);
            archive_read_support_filter_xz(handle);
            archive_read_support_filter_bzip2(handle);
            archive_read_support_filter_lz4(handle);
            archive_read_support_format_raw(handle);
            archive_read_support_format_empty(handle);
        }
        if (archive_read_open(handle, this, nullptr, read, nullptr) != ARCHIVE_OK) {
            fail();
        }
        if (holds == Holds::Stream && archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE) {
            throw Damaged(*source_, 0, "its header is incomplete or wrong");
        }
    }

    /// Moves to the next entry and gives its name as archiveMembers() does; nothing at the end.
    std::optional<std::string> nextEntry() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status == ARCHIVE_EOF) {
            ended_ = true;
            return std::nullopt;
        }
        if (status < ARCHIVE_WARN) {
            fail();
        }
        const char* const name = archive_entry_pathname(entry); // Null if the locale cannot spell it.
        return archive_entry_filetype(entry) != AE_IFREG ? "" : name != nullptr ? name : "member";
    }

    bool fetch(Piece& piece, std::size_t size) override {
        const la_ssize_t count = ended_ ? 0 : archive_read_data(archive_.get(), piece.room(size).data(), size);
        if (count < 0) {
            fail();
        }
        piece.resize(count);
        ended_ = count == 0;
        return !ended_;
    }

    [[nodiscard]] std::uint64_t position() const override { return offset_; }

private:
    static la_ssize_t read(archive*, void* data, const void** bytes) {
        auto& self = *static_cast<ArchiveDecoder*>(data);
        try {
            const std::size_t count = self.source_->read(self.offset_, self.input_);
            self.offset_ += count;
            *bytes = self.input_.data();
            return static_cast<la_ssize_t>(count);
        } catch (const Error&) {
            self.failure_ = std::current_exception(); // It must not unwind through C.
            return ARCHIVE_FATAL;
        }
    }

    static la_int64_t seek(archive*, void* data, la_int64_t distance, int whence) {
        auto& self = *static_cast<ArchiveDecoder*>(data);
        self.offset_ = (whence == SEEK_END ? self.source_->size() : whence == SEEK_CUR ? self.offset_ : 0) + distance;
        return static_cast<la_int64_t>(self.offset_);
    }

    [[noreturn]] void fail() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        const char* const cause = archive_error_string(archive_.get());
        throw Damaged(*source_, offset_, cause != nullptr ? cause : "it cannot be decompressed");
    }

    SourcePtr source_;
    std::vector<char> input_ = std::vector<char>(std::size_t{1} << 17U);
    std::uint64_t offset_ = 0;
    bool ended_ = false;
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

} // namespace

std::unique_ptr<Decoder> filterDecoder(SourcePtr source) {
    auto decoder = std::make_unique<ArchiveDecoder>(std::move(source), ArchiveDecoder::Holds::Stream);
    decoder->nextEntry();
    return decoder;
}

std::vector<std::string> archiveMembers(SourcePtr source) {
    ArchiveDecoder decoder(std::move(source), ArchiveDecoder::Holds::Members);
    std::vector<std::string> names;
    while (const auto name = decoder.nextEntry()) {
        names.push_back(*name);
    }
    return names;
}

std::unique_ptr<Decoder> memberDecoder(SourcePtr source, std::size_t member) {
    auto decoder = std::make_unique<ArchiveDecoder>(std::move(source), ArchiveDecoder::Holds::Members);
    for (std::size_t i = 0; i <= member; ++i) {
        decoder->nextEntry();
    }
    return decoder;
}

} // namespace tidemark
