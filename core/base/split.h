#pragma once

#include <algorithm>
#include <vector>

#include "core/base/text.h"

namespace arenascope {

/// The trimmed pieces between any of the separators, the empty ones too.
inline std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        pieces.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return pieces;
}

}  // namespace arenascope
