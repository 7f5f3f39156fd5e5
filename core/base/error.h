#pragma once

#include <memory>
#include <utility>

#include "arenascope/errors.h"
#include "core/base/sentence.h"
#include "core/base/text.h"

namespace arenascope {

/// An InputError that keeps the options which its message mentions.
class WordedError : public InputError {
public:
    explicit WordedError(const Sentence& message)
        : InputError(message),
          mentions_(std::make_shared<const std::vector<OptionMention>>(message.mentions)) {}

    friend Sentence sentenceOf(const std::exception& error);

private:
    std::shared_ptr<const std::vector<OptionMention>> mentions_;  ///< So that a copy cannot throw.
};

inline Sentence sentenceOf(const std::exception& error) {
    Sentence message(error.what());
    if (const auto* worded = dynamic_cast<const WordedError*>(&error)) {
        message.mentions = *worded->mentions_;
    }
    return message;
}

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw WordedError(sentence(message, std::forward<Args>(args)...));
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
            fail("{}: {}", place(), sentenceOf(error));
        } else {
            fail("{}: {}", place, sentenceOf(error));
        }
    }
}

}  // namespace arenascope
