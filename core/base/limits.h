#pragma once

#include "core/base/bytes.h"

/// Past these, input is refused at once. docs/limits.md states them.
namespace arenascope::limits {

constexpr std::int64_t tensors = 4'000'000;
constexpr std::int64_t operators = 1'000'000;
constexpr std::int64_t steps = 4'000'000;
constexpr std::int64_t arenaSteps = 100'000'000;
constexpr std::size_t rank = 8;
constexpr int nesting = 32;
constexpr Bytes bufferSize{std::int64_t{1} << 40};
constexpr Bytes runMemory{std::int64_t{4} << 30};
constexpr std::int64_t loopRounds = 100'000;
constexpr std::int64_t compiledLayers = 4'096;
constexpr Bytes compiledBytes{std::int64_t{1} << 29};  ///< Of a tensor or the arena.

}  // namespace arenascope::limits
