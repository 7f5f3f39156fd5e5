#pragma once

#include <utility>

#include "arenascope/errors.h"
#include "core/base/text.h"

namespace arenascope {

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// The arguments are evaluated even when the condition holds: on hot paths use `if` and `fail`.
template <typename... Args>
void require(bool condition, fmt::format_string<Args...> message, Args&&... args) {
    if (!condition) {
        fail(message, std::forward<Args>(args)...);
    }
}

/// Runs `work`, and puts `place` (a text, or a function that makes it) before the message of its InputError.
template <typename Place, typename Work>
decltype(auto) within(const Place& place, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const InputError& error) {
        if constexpr (std::invocable<Place>) {
            fail("{}: {}", place(), error.what());
        } else {
            fail("{}: {}", place, error.what());
        }
    }
}

}  // namespace arenascope
