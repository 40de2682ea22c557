#include "engine/ingest/bytes/input_file.h"

#include "engine/ingest/bytes/spool.h"
#include "engine/ingest/values/texts.h"
#include "engine/settings/data_files.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace tidemark {
namespace {

using namespace std::string_view_literals;

struct Compression {
    std::string_view name;
    std::string_view magic;
    std::size_t magicOffset;
    std::unique_ptr<Decoder> (*open)(SourcePtr); ///< Null for an archive.
};

constexpr std::array<Compression, 10> compressions{{
    {"LZ4", "\x04\x22\x4d\x18", 0, lz4Decoder},
    {"LZ4", "\x02\x21\x4c\x18", 0, filterDecoder},
    {"gzip", "\x1f\x8b", 0, gzipDecoder},
    {"zstd", "\x28\xb5\x2f\xfd", 0, filterDecoder},
    {"zstd", "\x2a\x4d\x18", 1, filterDecoder}, // pzstd begins with a skippable frame.
    {"xz", "\xfd\x37zXZ", 0, filterDecoder},
    {"bzip2", "BZh", 0, filterDecoder},
    {"zip", "PK\x03\x04", 0, nullptr},
    {"zip", "PK\x05\x06", 0, nullptr},
    {"tar", "ustar\0"sv, 257, nullptr},
}};

const Compression* compressionOf(const InputFile& file) {
    std::string head = file.open()->take(512);
    if (head.size() > 262 && head.compare(257, 7, "ustar  ") == 0) {
        head[262] = '\0'; // GNU's spelling.
    }
    const auto* const found = std::ranges::find_if(compressions, [&](const Compression& each) {
        return std::string_view(head).substr(std::min(head.size(), each.magicOffset)).starts_with(each.magic);
    });
    return found != compressions.end() ? found : nullptr;
}

SourcePtr spooled(const InputFile& file) {
    const auto spool = std::make_shared<Spool>(file.name);
    const auto decoder = file.open();
    for (Piece piece; decoder->next(piece, std::size_t{1} << 20U);) {
        spool->append(piece.text());
    }
    spool->flush();
    return spool;
}

std::vector<InputFile> membersOf(const SourcePtr& source, std::string_view kind) {
    const std::vector<std::string> names = archiveMembers(source);
    std::vector<InputFile> members;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == "xl/workbook.xml" || names[i] == "META-INF/manifest.xml") {
            throw Error("{} is a spreadsheet. Save it as CSV first.", source->name());
        }
        if (!names[i].empty() && !isBesideData(names[i])) {
            members.push_back({source->name() + "/" + printable(names[i]), source, std::string(kind),
                               [source, i] { return memberDecoder(source, i); }});
        }
    }
    std::ranges::stable_sort(members, naturalLess, &InputFile::name);
    return members;
}

void unwrap(const InputFile& file, unsigned depth, std::vector<InputFile>& found) {
    constexpr unsigned deepest = 4;
    const Compression* const compression = compressionOf(file);
    if (compression == nullptr) {
        found.push_back(file);
        return;
    }
    if (depth == deepest) {
        throw Error("{} is packed more than {} times over. Unpack it first.", file.name, deepest);
    }
    const SourcePtr source = file.compression.empty() ? file.source : spooled(file);
    if (compression->open != nullptr) {
        unwrap({file.name, source, std::string(compression->name), [=] { return compression->open(source); }},
               depth + 1, found);
        return;
    }
    for (const InputFile& member : membersOf(source, compression->name)) {
        unwrap(member, depth + 1, found);
    }
}

} // namespace

std::vector<SourcePtr> sourcesAt(const std::string& path) {
    namespace fs = std::filesystem;
    if (std::error_code ignored; path == "-" || !fs::is_directory(path, ignored)) {
        return {fileSource(path)};
    }
    const std::vector<fs::path> files = dataFilesIn(path);
    std::vector<std::string> paths(files.begin(), files.end());
    if (paths.empty()) {
        throw Error("The folder {} holds no files.", path);
    }
    std::ranges::sort(paths, naturalLess);
    std::vector<SourcePtr> sources;
    std::ranges::transform(paths, std::back_inserter(sources), fileSource);
    return sources;
}

std::vector<InputFile> filesIn(const SourcePtr& source) {
    std::vector<InputFile> found;
    unwrap({source->name(), source, "", [source] { return plainDecoder(source); }}, 0, found);
    if (found.empty()) {
        throw Error("The archive {} holds no files.", source->name());
    }
    return found;
}

InputFile asUtf8(InputFile file, std::string encoding) {
    const std::string head = file.open()->take(4);
    if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
        encoding = "UTF-16";
    }
    if (!encoding.empty() && !head.starts_with(utf8ByteOrderMark) && !head.starts_with("PAR1") &&
        !equalIgnoringCase(encoding, "utf-8")) {
        file.open = [inner = file.open, encoding, name = file.name] { return transcoder(inner(), encoding, name); };
    }
    return file;
}

SourcePtr onDisk(const InputFile& file) {
    return file.compression.empty() && !file.source->path().empty() ? file.source : spooled(file);
}

} // namespace tidemark
