#pragma once

#include "core/base/bytes.h"
#include "core/ir/tensor.h"

namespace arenascope {

// ggml's blocks of 32 weights. Each starts with a float16 scale.
//
//     Q4_0   scale, 16 bytes             scale * (nibble - 8); the low nibbles are weights 0 to 15
//     Q4_1   scale, minimum, 16 bytes    scale * nibble + minimum
//     Q8_0   scale, 32 bytes             scale * byte
//     Q8_1   scale, sum, 32 bytes        the same

float fromHalf(std::uint16_t bits);

/// Rounds to the nearest, and halves to even.
std::uint16_t toHalf(float value);

float ggmlWeight(ElementType type, ConstData blocks, std::int64_t index);

}  // namespace arenascope
