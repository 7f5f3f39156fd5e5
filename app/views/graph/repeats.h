#pragma once

#include <string>
#include <vector>

namespace arenascope {

/// A block of `length` items that stands `count` times in a row.
struct Repeat {
    std::size_t first = 0;
    std::size_t length = 0;
    std::size_t count = 0;

    [[nodiscard]] std::size_t past() const { return first + length * count; }
};

/// The repeats that are worth folding, in order and without overlap.
std::vector<Repeat> findRepeats(const std::vector<std::string>& items);

}  // namespace arenascope
