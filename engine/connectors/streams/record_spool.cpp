#include "engine/connectors/streams/record_spool.h"

#include "engine/base/error.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace tidemark {
namespace {

void checkSpool(bool succeeded) {
    if (!succeeded) {
        const std::string cause = std::generic_category().message(errno);
        throw Error("Cannot sort the records in {}: {}. Set TMPDIR to a roomier folder, or send them as they are with "
                    "--order file.",
                    std::filesystem::temp_directory_path().string(), cause);
    }
}

} // namespace

RecordSpool::RecordSpool() : file_(nullptr, std::fclose) {
    std::string name = std::filesystem::temp_directory_path() / "tidemark-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    checkSpool(descriptor >= 0);
    ::unlink(name.c_str());
    file_.reset(::fdopen(descriptor, "w+"));
    checkSpool(file_ != nullptr);
}

void RecordSpool::add(const OutgoingRecord& record) {
    entries_.push_back({record.time, record.number, bytes_, static_cast<std::uint32_t>(record.payload.size()),
                        record.key ? static_cast<std::int32_t>(record.key->size()) : -1});
    const std::string bytes = record.payload + record.key.value_or("");
    checkSpool(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    bytes_ += bytes.size();
}

bool RecordSpool::sort() {
    checkSpool(std::fflush(file_.get()) == 0);
    const bool isSorted = std::ranges::is_sorted(entries_, {}, &Entry::time);
    if (!isSorted) {
        std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.time, entry.offset); });
    }
    return !isSorted;
}

OutgoingRecord RecordSpool::at(std::size_t index) const {
    const Entry& entry = entries_.at(index);
    std::string bytes(entry.payloadBytes + std::max(entry.keyBytes, 0), '\0');
    checkSpool(::pread(::fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(entry.offset)) ==
               std::ssize(bytes));
    OutgoingRecord record{entry.number, entry.time};
    if (entry.keyBytes >= 0) {
        record.key = bytes.substr(entry.payloadBytes);
        bytes.resize(entry.payloadBytes);
    }
    record.payload = std::move(bytes);
    return record;
}

} // namespace tidemark
