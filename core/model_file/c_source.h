#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace arenascope {

/// The best list of bytes in C or C++ source, as numbers in braces or as a string.
struct SourceArray {
    std::string bytes;
    std::int64_t brokenAtLine = 0;  ///< Where it goes on with something that is no byte; 0 if it is whole.

    /// Whether it starts as a circle, tflite or ExecuTorch file does.
    [[nodiscard]] bool startsLikeModel() const;
};

/// The longest array that starts like a model, or without one the longest of all.
SourceArray findSourceArray(std::string_view source);

}  // namespace arenascope
