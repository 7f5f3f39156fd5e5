#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace arenascope {

/// The words that files and the command line use for an enum's values, in the enum's order.
/// An enum opts in with `constexpr auto namesOf(TheEnum) { return Names{"one", "two"}; }` beside it.
template <std::size_t N>
struct Names : std::array<std::string_view, N> {};

template <typename... Words>
Names(Words...) -> Names<sizeof...(Words)>;

template <typename Enum>
concept NamedEnum = requires(Enum value) { namesOf(value); };

template <NamedEnum Enum>
constexpr std::string_view nameOf(Enum value) {
    return namesOf(value)[static_cast<std::size_t>(value)];
}

/// Ignores letter case. The error for an unknown word names `what` and lists the choices.
template <NamedEnum Enum>
Enum parseName(std::string_view word, std::string_view what) {
    const auto names = namesOf(Enum{});
    const std::string wanted = lowerCase(trimmed(word));
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == wanted) {
            return static_cast<Enum>(index);
        }
    }
    fail("unknown {} '{}'; choose from {}", what, word, fmt::join(names, ", "));
}

}  // namespace arenascope
