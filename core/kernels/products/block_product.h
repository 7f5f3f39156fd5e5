#pragma once

#include "core/base/bytes.h"
#include "core/ir/tensor.h"

namespace arenascope {

/// A matrix of Q4_0 or Q8_0 blocks times one vector, straight from the model's bytes. As in ggml, the vector
/// is first rounded to 8 bits with a scale for each block.
struct BlockProduct {
    ElementType type = ElementType::GgmlQ4;
    const std::byte* weights = nullptr;
    std::span<const float> input;
    std::span<float> result;

    // Scratch, for each input and for each block of inputs.
    std::int16_t* rounded = nullptr;
    float* scales = nullptr;
};

void multiply(const BlockProduct& product);

}  // namespace arenascope
