#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// A value in a stored JSON document, which knows its place there. Asking it for what it is not throws an Error that
/// names the place: "sandbox.records[2].shard must be a whole number from 0 to 8191, not -1."
class StoredValue {
public:
    /// `json` must outlive this.
    explicit StoredValue(const nlohmann::ordered_json& json, std::string place = {})
        : json_(&json), place_(std::move(place)) {}

    [[nodiscard]] const nlohmann::ordered_json& json() const { return *json_; }

    [[nodiscard]] StoredValue operator[](std::string_view name) const;
    [[nodiscard]] std::optional<StoredValue> find(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> names() const;
    /// Refuses any other member, since a misspelt one would silently have no effect.
    void allowOnly(std::initializer_list<std::string_view> known) const;

    [[nodiscard]] std::vector<StoredValue> elements() const;
    /// Those of a member; none if it is absent.
    [[nodiscard]] std::vector<StoredValue> elementsOf(std::string_view name) const;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::int64_t wholeNumber(std::int64_t least, std::int64_t most) const;

    /// Throws, saying that this must be `wanted`.
    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    [[nodiscard]] std::string placeOf(std::string_view name) const;

    const nlohmann::ordered_json* json_;
    std::string place_;
};

/// Throws an Error that gives the line and column of a fault.
[[nodiscard]] nlohmann::ordered_json parseStoredJson(std::string_view text);
/// Throws what the JSON library has thrown again as an Error, without the library's code for it.
[[noreturn]] void refuseJson(const std::exception& error);

} // namespace tidemark
