#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace arenascope {

/// A position in one particular list. The default, -1, names no element.
template <typename Tag>
struct Index {
    std::int32_t value = -1;

    constexpr Index() = default;
    constexpr explicit Index(std::integral auto position) : value(static_cast<std::int32_t>(position)) {}

    [[nodiscard]] constexpr bool valid() const { return value >= 0; }
    constexpr auto operator<=>(const Index&) const = default;
    constexpr Index operator+(std::int32_t distance) const { return Index(value + distance); }
    constexpr Index operator-(std::int32_t distance) const { return Index(value - distance); }
    constexpr Index& operator++() {
        ++value;
        return *this;
    }
};

/// The indexes from `first` up to, but without, `past`.
template <typename I>
struct IndexRange {
    struct Iterator {
        I at;
        constexpr I operator*() const { return at; }
        constexpr void operator++() { ++at; }
        constexpr bool operator==(const Iterator&) const = default;
    };

    I first{0};
    I past{0};

    [[nodiscard]] constexpr Iterator begin() const { return {first}; }
    [[nodiscard]] constexpr Iterator end() const { return {past}; }
    [[nodiscard]] constexpr bool contains(I index) const { return first <= index && index < past; }
};

/// A vector that only its own kind of index can subscript.
template <typename I, typename T>
class IndexedVector : public std::vector<T> {
    using Base = std::vector<T>;

public:
    using Base::Base;

    decltype(auto) operator[](I index) { return Base::operator[](static_cast<std::size_t>(index.value)); }
    decltype(auto) operator[](I index) const {
        return Base::operator[](static_cast<std::size_t>(index.value));
    }

    [[nodiscard]] I nextIndex() const { return I(this->size()); }
    [[nodiscard]] IndexRange<I> indexes() const { return {I(0), nextIndex()}; }
    [[nodiscard]] bool has(I index) const { return indexes().contains(index); }

    I add(T element) {
        this->push_back(std::move(element));
        return nextIndex() - 1;
    }
};

}  // namespace arenascope
