#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace tidemark {

/// The stored bytes of one input file, which can be read again at any time and from any thread.
class Source {
public:
    virtual ~Source() = default;

    /// What messages call it.
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    /// Fills `buffer` unless the bytes end first, and returns how many there were.
    virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) const = 0;
    /// Where the system can open these bytes; empty if nowhere.
    [[nodiscard]] virtual std::string path() const { return {}; }
};

/// A Source over bytes in memory: a demo's, the sandbox's or a test's.
[[nodiscard]] std::shared_ptr<const Source> memorySource(std::string name, std::string bytes);

/// The bytes that a file holds now, even if it grows later. A pipe, or "-" for standard input, is read to its end.
[[nodiscard]] std::shared_ptr<const Source> fileSource(const std::string& path);

} // namespace tidemark
