#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "core/base/error.h"

namespace arenascope {

/// A flatbuffer as bytes and positions, for changes that its generated code cannot make. Every access is
/// checked, since the verifier skips the fields that our schema lacks.
class FlatBytes {
public:
    using Position = std::size_t;

    FlatBytes() = default;
    explicit FlatBytes(ConstData bytes) : bytes_(asText(bytes)) {}

    [[nodiscard]] const std::string& text() const { return bytes_; }
    [[nodiscard]] Position end() const { return bytes_.size(); }

    [[nodiscard]] ConstData read(Position at, std::size_t size) const;
    void write(Position at, ConstData data);

    template <typename T>
    [[nodiscard]] T get(Position at) const {
        T value;
        std::memcpy(&value, read(at, sizeof(T)).data(), sizeof(T));
        return value;
    }

    template <typename T>
    void set(Position at, T value) {
        write(at, std::as_bytes(std::span(&value, 1)));
    }

    /// What the offset stored at `at` points to; an offset can point only forwards.
    [[nodiscard]] Position follow(Position at) const { return at + get<std::uint32_t>(at); }
    void link(Position at, Position target);

    [[nodiscard]] Position root() const { return follow(0); }
    [[nodiscard]] Position vtableOf(Position table) const;
    [[nodiscard]] int fieldCount(Position table) const;
    [[nodiscard]] std::optional<Position> field(Position table, int number) const;

    template <typename T>
    [[nodiscard]] T scalar(Position table, int number) const {
        const auto at = field(table, number);
        return at ? get<T>(*at) : T{};
    }

    /// Of a vector field; both are 0 if it is absent.
    struct Elements {
        Position first = 0;
        std::size_t count = 0;
    };
    [[nodiscard]] Elements elements(Position table, int number) const;
    [[nodiscard]] std::vector<Position> tables(Position table, int number) const;

    /// Adds `size` zero bytes such that the one `lead` bytes into them is aligned.
    Position grow(std::size_t size, std::size_t alignment, std::size_t lead = 0);

    /// Adds a table of zeroes with its fields at the given distances from its start, 0 for an absent one.
    Position addTable(const std::vector<std::uint16_t>& fields, std::size_t size);

    /// Adds a vector of zeroes, and a terminator for a string.
    Position addVector(std::size_t count, std::size_t elementSize, std::size_t alignment = 4);

private:
    std::string bytes_;
};

}  // namespace arenascope
