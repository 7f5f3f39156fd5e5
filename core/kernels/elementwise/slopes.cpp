#include "core/kernels/elementwise/slopes.h"

#include <cmath>
#include <numbers>

#include "core/kernels/element_access.h"
#include "core/kernels/gradients.h"

namespace arenascope {
namespace {

/// `slope` takes the forward's output, or else its input.
template <bool OfOutput = false, typename Slope>
BackwardKernel slopeKernel(const Slope& slope) {
    return {[slope](const BackwardCall& call) {
        storeGradient(call.inputGradients[0],
                      [slope, incoming = call.outputGradient,
                       values = viewAs<float>(OfOutput ? call.output : call.inputs[0])](std::int64_t index) {
                          return incoming[index] * slope(values[index]);
                      });
    }};
}

constexpr float rootTwo = std::numbers::sqrt2_v<float>;
constexpr float inverseRootPi = std::numbers::inv_sqrtpi_v<float>;

float slopeOfExactGelu(float x) {
    return std::erfc(-x / rootTwo) / 2 + x * std::exp(-x * x / 2) * inverseRootPi / rootTwo;
}

float slopeOfApproximateGelu(float x) {
    constexpr float cubic = 0.044715F;
    const float gate = std::tanh(rootTwo * inverseRootPi * (x + cubic * x * x * x));
    return (1 + gate + x * (1 - gate * gate) * rootTwo * inverseRootPi * (1 + 3 * cubic * x * x)) / 2;
}

}  // namespace

BackwardKernel prepareSlope(const Operands& operands) {
    using enum OpCode;
    requireFloat32(operands.output());
    switch (operands.op->code) {
        case ABS: return slopeKernel([](float x) { return x == 0 ? 0 : std::copysign(1.0F, x); });
        case COS: return slopeKernel([](float x) { return -std::sin(x); });
        case ELU: return slopeKernel([](float x) { return x < 0 ? std::exp(x) : 1; });
        case EXP: return slopeKernel<true>([](float y) { return y; });
        case GELU:
            return slopeKernel(operands.options().approximate ? &slopeOfApproximateGelu : &slopeOfExactGelu);
        case HARD_SWISH: return slopeKernel([](float x) { return x <= -3 ? 0 : x >= 3 ? 1 : x / 3 + 0.5F; });
        case LEAKY_RELU:
            return slopeKernel([alpha = operands.options().alpha](float x) { return x > 0 ? 1 : alpha; });
        case LOG: return slopeKernel([](float x) { return 1 / x; });
        case RSQRT: return slopeKernel<true>([](float y) { return -y * y * y / 2; });
        case SIN: return slopeKernel([](float x) { return std::cos(x); });
        case SQRT: return slopeKernel<true>([](float y) { return 0.5F / y; });
        case SQUARE: return slopeKernel([](float x) { return 2 * x; });
        default:
            return {[](const BackwardCall& call) {
                storeGradient(call.inputGradients[0], [incoming = call.outputGradient](std::int64_t index) {
                    return -incoming[index];
                });
            }};
    }
}

}  // namespace arenascope
