// Only one thread can inflate at a time, so the checksum is left to verify(), which runs beside it.

#include "engine/ingest/bytes/decoder.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tidemark {
namespace {

class GzipDecoder final : public Decoder {
public:
    explicit GzipDecoder(SourcePtr source) : source_(std::move(source)) { isal_inflate_init(&state_); }

    bool fetch(Piece& piece, std::size_t size) override {
        const std::span<char> room = piece.room(size);
        std::size_t filled = 0;
        piece.stored.frameEnds.clear();
        while (filled < size && (inMember_ || beginMember())) {
            filled += inflate(room.subspan(filled));
            if (!inMember_) {
                const std::uint32_t checksum = readTrailer();
                piece.stored.frameEnds.push_back({checksum, position(), filled});
            }
        }
        piece.resize(filled);
        return filled > 0 || !piece.stored.frameEnds.empty();
    }

    void verify(const Piece& piece) override {
        if (forked_) {
            return;
        }
        const auto* const bytes = reinterpret_cast<const unsigned char*>(piece.text().data());
        std::size_t done = 0;
        for (const Piece::FrameEnd& end : piece.stored.frameEnds) {
            if (crc32_gzip_refl(std::exchange(checksum_, 0), bytes + done, end.decodedAt - done) != end.checksum) {
                throw Damaged(*source_, end.storedAt, "its checksum is wrong");
            }
            done = end.decodedAt;
        }
        checksum_ = crc32_gzip_refl(checksum_, bytes + done, piece.text().size() - done);
    }

    [[nodiscard]] std::uint64_t position() const override { return offset_ - state_.avail_in; }

    [[nodiscard]] std::unique_ptr<Decoder> fork() const override {
        auto copy = std::make_unique<GzipDecoder>(source_);
        copy->state_ = state_;
        copy->state_.avail_in = 0;
        copy->offset_ = position();
        copy->inMember_ = inMember_;
        copy->forked_ = true;
        return copy;
    }

private:
    /// Reads on from the first byte that is not used yet, so that a header is never split.
    void refill() {
        input_.resize(std::min<std::uint64_t>(source_->size(), std::size_t{1} << 18U));
        offset_ = position();
        state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
        state_.avail_in = static_cast<std::uint32_t>(source_->read(offset_, input_));
        offset_ += state_.avail_in;
    }

    bool beginMember() {
        if (state_.avail_in < input_.size() / 2 || input_.empty()) {
            refill();
        }
        // Tapes and some tools pad a file with zeros.
        const auto isZero = [](std::uint8_t byte) { return byte == 0; };
        while (std::all_of(state_.next_in, state_.next_in + state_.avail_in, isZero)) {
            if (state_.avail_in == 0) {
                return false;
            }
            state_.avail_in = 0;
            refill();
        }
        isal_inflate_reset(&state_);
        isal_gzip_header header{};
        isal_gzip_header_init(&header);
        if (isal_read_gzip_header(&state_, &header) != ISAL_DECOMP_OK) {
            throw Damaged(*source_, position(), "a gzip header is incomplete or wrong");
        }
        state_.crc_flag = ISAL_DEFLATE;
        inMember_ = true;
        return true;
    }

    std::size_t inflate(std::span<char> room) {
        if (state_.avail_in == 0) {
            refill();
        }
        const bool starved = state_.avail_in == 0;
        state_.next_out = reinterpret_cast<std::uint8_t*>(room.data());
        state_.avail_out = static_cast<std::uint32_t>(room.size());
        if (isal_inflate(&state_) != ISAL_DECOMP_OK) {
            throw Damaged(*source_, position(), "a gzip block cannot be decoded");
        }
        inMember_ = state_.block_state != ISAL_BLOCK_FINISH;
        if (starved && inMember_ && state_.avail_out == room.size()) {
            throw Damaged(*source_, position(), "it ends in the middle of the gzip data");
        }
        return room.size() - state_.avail_out;
    }

    /// Returns the member's checksum.
    std::uint32_t readTrailer() {
        const std::uint64_t at = position() - state_.read_in_length / 8; // The library reads a little ahead.
        std::array<char, 8> trailer{};
        if (source_->read(at, trailer) < trailer.size()) {
            throw Damaged(*source_, at, "it ends in the middle of the gzip data");
        }
        if (littleEndian32(&trailer[4]) != state_.total_out) {
            throw Damaged(*source_, at, "it holds more or less than it says");
        }
        const std::uint64_t next = at + trailer.size();
        const auto passed = static_cast<std::uint32_t>(std::min(next, offset_) - position());
        state_.next_in += passed;
        state_.avail_in -= passed;
        offset_ = std::max(offset_, next);
        return littleEndian32(trailer.data());
    }

    SourcePtr source_;
    inflate_state state_{};
    std::vector<char> input_;
    std::uint64_t offset_ = 0;
    bool inMember_ = false;
    std::uint32_t checksum_ = 0;
    bool forked_ = false; ///< Then it has missed the start of what the checksum covers.
};

} // namespace

std::unique_ptr<Decoder> gzipDecoder(SourcePtr source) {
    return std::make_unique<GzipDecoder>(std::move(source));
}

} // namespace tidemark
