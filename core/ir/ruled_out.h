#pragma once

#include "core/base/error.h"

namespace arenascope {

/// Options that are well formed, but that this model or this runtime cannot honour. A search that tries many
/// options passes over these, and over no other error.
class RuledOut : public WordedError {
public:
    using WordedError::WordedError;
};

template <typename... Args>
void ruleOutUnless(bool condition, fmt::format_string<Args...> message, Args&&... args) {
    if (!condition) {
        throw RuledOut(sentence(message, std::forward<Args>(args)...));
    }
}

}  // namespace arenascope
