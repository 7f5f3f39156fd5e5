#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "core/ir/operator.h"

namespace arenascope {

/// The values that a fused activation lets through.
template <typename T>
struct ActivationRange {
    T low;
    T high;

    [[nodiscard]] constexpr T clamp(T value) const { return std::min(std::max(value, low), high); }

    /// Whether a gradient flows back through this output value.
    [[nodiscard]] constexpr bool passes(T output) const { return output > low && output < high; }
};

/// Unbounded for TANH and SIGN_BIT, which TFLite's kernels also ignore when they are fused.
ActivationRange<float> floatRange(Activation activation);

/// Of RELU and its kin as operators.
ActivationRange<float> rectifierRange(OpCode code);

/// If the operator's backward needs of its output only whether a ReLU, fused or not, let each value through.
std::optional<ActivationRange<float>> clippingOf(const Operator& op);

/// In stored values of `output`, and within its type: an integer of 8 or 16 bits, or int32.
ActivationRange<std::int32_t> quantizedRange(Activation activation, const Tensor& output);
ActivationRange<std::int32_t> quantizedRange(ActivationRange<float> real, const Tensor& output);

/// For the recurrent operators, which do apply TANH and SIGN_BIT.
float activate(Activation activation, float value);

}  // namespace arenascope
