#pragma once

#include <array>
#include <cstdint>
#include <numeric>

namespace arenascope {

/// The sum of `term(index)` below `count`. It keeps a sum for each lane of a vector, so it vectorises, and
/// rounds alike at every address.
template <typename Term>
float sumOfTerms(std::int64_t count, const Term& term) {
    constexpr std::int64_t lanes = 16;
    std::array<float, lanes> sums{};
    std::int64_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        for (std::int64_t lane = 0; lane < lanes; ++lane) {
            sums[lane] += term(index + lane);
        }
    }
    float rest = 0;
    for (; index < count; ++index) {
        rest += term(index);
    }
    return count < lanes ? rest : std::reduce(sums.begin(), sums.end(), rest);
}

inline float dotProduct(const float* left, const float* right, std::int64_t count) {
    return sumOfTerms(count, [=](std::int64_t index) { return left[index] * right[index]; });
}

}  // namespace arenascope
