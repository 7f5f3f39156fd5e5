#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace arenascope {

/// A list of bytes in C or C++ source, as numbers in braces or as a string.
struct SourceArray {
    std::string name;  ///< Empty if its declaration shows none.
    std::string bytes;
    std::int64_t brokenAtLine = 0;  ///< Where it goes on with something that is no byte; 0 if it is whole.

    /// Whether it starts as a circle, tflite or ExecuTorch file does.
    [[nodiscard]] bool startsLikeModel() const;
};

/// The arrays that start like a model, in the source's order, or without one the longest of all. Conditions
/// such as `#if` are not followed, because only the firmware's build can tell which of them hold.
std::vector<SourceArray> findSourceArrays(std::string_view source);

}  // namespace arenascope
