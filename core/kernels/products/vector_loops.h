#pragma once

#include <cstdint>
#include <span>

#include "core/kernels/activation.h"

namespace arenascope {

// The plain loops around a product, compiled for each instruction set.

/// values[i] = (bytes[i] ^ flipped) - zero.
template <typename Value>
void widenBytes(const std::uint8_t* bytes, std::uint8_t flipped, std::int32_t zero, std::span<Value> values);

/// results[i] = sums[i] * scales[i] + biases[i], within the range.
void finishSums(std::span<const float> sums, const float* scales, const float* biases,
                ActivationRange<float> range, float* results);

}  // namespace arenascope
