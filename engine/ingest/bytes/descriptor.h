#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tidemark {

/// errno in words.
[[nodiscard]] std::string lastSystemError();

/// Owns a file descriptor. Failures throw an Error that speaks of `name`.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] bool isOpen() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

    /// These fill the buffer unless the bytes end first, and return how many there were.
    [[nodiscard]] std::size_t read(std::span<char> buffer, std::string_view name) const;
    [[nodiscard]] std::size_t readAt(std::uint64_t offset, std::span<char> buffer, std::string_view name) const;

    void write(std::string_view bytes, std::string_view name) const;

private:
    int number_;
};

} // namespace tidemark
