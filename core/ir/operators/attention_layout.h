#pragma once

#include <cstddef>
#include <cstdint>

namespace arenascope::attention {

// The inputs of circle's ATTENTION, for T tokens, H heads of D values each, and a cache of L tokens.
constexpr std::size_t input = 0;         ///< [1, T, H * D]
constexpr std::size_t queryWeights = 1;  ///< [H * D, H * D], as the next three are.
constexpr std::size_t keyWeights = 2;
constexpr std::size_t valueWeights = 3;
constexpr std::size_t outputWeights = 4;
constexpr std::size_t cosines = 5;  ///< [1, T, D], as the sines are.
constexpr std::size_t sines = 6;
constexpr std::size_t mask = 7;  ///< A row of L for each token, added to its scores.
constexpr std::size_t keyCache =
    8;  ///< [1, L, H, D], as the value cache is. Both are changed where they lie.
constexpr std::size_t valueCache = 9;
constexpr std::size_t position = 10;  ///< The row of the caches that the first token takes.

/// onert's kernel reads the caches in blocks of so many rows.
constexpr std::int32_t rowsAtOnce = 32;

}  // namespace arenascope::attention
