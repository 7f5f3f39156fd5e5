#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace arenascope {

/// A size or an offset.
struct Bytes {
    std::int64_t value = 0;

    constexpr Bytes() = default;
    constexpr explicit Bytes(std::integral auto count) : value(static_cast<std::int64_t>(count)) {}

    [[nodiscard]] constexpr std::size_t count() const { return static_cast<std::size_t>(value); }
    constexpr auto operator<=>(const Bytes&) const = default;
    constexpr Bytes operator+(Bytes other) const { return Bytes(value + other.value); }
    constexpr Bytes operator-(Bytes other) const { return Bytes(value - other.value); }
    constexpr Bytes operator*(std::int64_t times) const { return Bytes(value * times); }
    constexpr Bytes operator/(std::int64_t parts) const { return Bytes(value / parts); }
    constexpr Bytes& operator+=(Bytes other) { return *this = *this + other; }
    constexpr Bytes& operator-=(Bytes other) { return *this = *this - other; }
};

constexpr Bytes operator""_B(unsigned long long count) {
    return Bytes(count);
}

constexpr Bytes alignUp(Bytes size, Bytes alignment) {
    return Bytes((size.value + alignment.value - 1) / alignment.value * alignment.value);
}

/// Offsets in an arena or a tensor; `end` is excluded.
struct ByteRange {
    Bytes begin;
    Bytes end;

    [[nodiscard]] constexpr Bytes size() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return end <= begin; }
    [[nodiscard]] constexpr bool contains(ByteRange other) const {
        return begin <= other.begin && other.end <= end;
    }
    constexpr bool operator==(const ByteRange&) const = default;
};

/// "48.0 KiB", or "320 B" below one KiB.
std::string roundedSize(Bytes size);

/// "49,152".
std::string groupedDigits(std::int64_t number);

/// "49,152 bytes (48.0 KiB)".
std::string exactSize(Bytes size);

/// Reads 49152, 48k, 48 KiB, 0.5MB or 0xC000. A bare k, M or G is binary; kB, MB and GB are decimal.
Bytes parseSize(std::string_view text);

using ConstData = std::span<const std::byte>;
using MutableData = std::span<std::byte>;

template <typename T>
std::span<const T> viewAs(ConstData data) {
    return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
}

template <typename T>
std::span<T> viewAs(MutableData data) {
    return {reinterpret_cast<T*>(data.data()), data.size() / sizeof(T)};
}

inline std::string_view asText(ConstData data) {
    return {reinterpret_cast<const char*>(data.data()), data.size()};
}

inline ConstData asData(std::string_view text) {
    return std::as_bytes(std::span(text));
}

}  // namespace arenascope
