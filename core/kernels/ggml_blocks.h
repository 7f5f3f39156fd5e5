#pragma once

#include <bit>

#include "core/base/bytes.h"
#include "core/ir/tensor.h"

namespace arenascope {

// ggml's blocks of 32 weights. Each starts with a float16 scale.
//
//     Q4_0   scale, 16 bytes             scale * (nibble - 8); the low nibbles are weights 0 to 15
//     Q4_1   scale, minimum, 16 bytes    scale * nibble + minimum
//     Q8_0   scale, 32 bytes             scale * byte
//     Q8_1   scale, sum, 32 bytes        the same

/// It has no branch, so that loops over it vectorise.
inline float fromHalf(std::uint16_t bits) {
    constexpr std::uint32_t halfInfinity = 0x7C00;
    constexpr std::uint32_t floatInfinity = 0x7F800000;
    const std::uint32_t magnitude = bits & 0x7FFFU;
    // In a float's place the exponent is 112 too low, subnormal numbers included.
    const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude << 13) * 0x1p112F);
    return std::bit_cast<float>(finite | (magnitude >= halfInfinity ? floatInfinity : 0) |
                                (bits & 0x8000U) << 16);
}

/// Rounds to the nearest, and halves to even.
std::uint16_t toHalf(float value);

float ggmlWeight(ElementType type, ConstData blocks, std::int64_t index);

}  // namespace arenascope
