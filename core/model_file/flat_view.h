#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "core/base/error.h"

namespace arenascope {

/// A field's place in its table, from a number or from a constant of the generated code.
struct FieldNumber {
    int value;

    constexpr FieldNumber(int number) : value(number) {}
    template <typename Slot>
        requires std::is_enum_v<Slot>
    constexpr FieldNumber(Slot slot) : value(slot / 2 - 2) {}
    auto operator<=>(const FieldNumber&) const = default;
};

/// Overwrites a number that lies within the bytes.
template <typename T>
void storeAt(std::string& bytes, std::size_t at, T value) {
    bytes.replace(at, sizeof(T), asText(std::as_bytes(std::span(&value, 1))));
}

/// Reads a flatbuffer by positions, without its generated code. Every access is checked, since the verifier
/// skips the fields that our schema lacks.
class FlatView {
public:
    using Position = std::size_t;

    explicit FlatView(ConstData bytes = {}) : viewed_(bytes) {}

    [[nodiscard]] Position end() const { return viewed_.size(); }
    [[nodiscard]] ConstData read(Position at, std::size_t size) const;

    template <typename T>
    [[nodiscard]] T get(Position at) const {
        T value;
        std::memcpy(&value, read(at, sizeof(T)).data(), sizeof(T));
        return value;
    }

    /// What the offset stored at `at` points to; an offset can point only forwards.
    [[nodiscard]] Position follow(Position at) const { return at + get<std::uint32_t>(at); }

    [[nodiscard]] Position root() const { return follow(0); }
    [[nodiscard]] Position vtableOf(Position table) const;
    [[nodiscard]] int fieldCount(Position table) const;
    [[nodiscard]] std::optional<Position> field(Position table, FieldNumber number) const;

    template <typename T>
    [[nodiscard]] T scalar(Position table, FieldNumber number) const {
        const auto at = field(table, number);
        return at ? get<T>(*at) : T{};
    }

    /// Of a vector field; both are 0 if it is absent.
    struct Elements {
        Position first = 0;
        std::size_t count = 0;
    };
    [[nodiscard]] Elements elements(Position table, FieldNumber number) const;
    [[nodiscard]] std::string_view textAt(Position table, FieldNumber number) const {
        const Elements text = elements(table, number);
        return asText(read(text.first, text.count));
    }
    /// What a field points to, if the table has it.
    [[nodiscard]] std::optional<Position> target(Position table, FieldNumber number) const {
        const auto at = field(table, number);
        return at ? std::optional(follow(*at)) : at;
    }
    [[nodiscard]] std::vector<Position> tables(Position table, FieldNumber number) const;

protected:
    void view(ConstData bytes) { viewed_ = bytes; }

private:
    ConstData viewed_;
};

}  // namespace arenascope
