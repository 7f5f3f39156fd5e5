#include "core/ir/operators/operand_checks.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/elementwise/slopes.h"
#include "core/kernels/gradients.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

ForwardKernel prepareRectifier(const Operands& operands) {
    const ActivationRange<float> range = rectifierRange(operands.op->code);
    if (operands.input().type == ElementType::Float32) {
        return mapKernel<float, float>([range](float value) { return range.clamp(value); });
    }
    Requantizer output = rescaled(operands);
    output.range = quantizedRange(range, operands.output());
    return mapQuantized(operands, [output, input = AffineMap(operands.input())](std::int32_t stored) {
        return output(stored - input.zeroPoint);
    });
}

BackwardKernel prepareRectifierGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[range = rectifierRange(operands.op->code)](const BackwardCall& call) {
        storeGradient(call.inputGradients[0], [range, incoming = call.outputGradient,
                                               output = viewAs<float>(call.output)](std::int64_t index) {
            const float gradient = incoming[index];
            return range.passes(output[index]) ? gradient : 0;
        });
    }};
}

/// ABS is a leaky rectifier whose slope is -1.
ForwardKernel prepareLeakyRectifier(const Operands& operands) {
    const bool absolute = operands.op->code == OpCode::ABS;
    const float slope = absolute ? -1 : operands.options().alpha;
    const Tensor& input = operands.input();
    if (input.type == ElementType::Float32) {
        // Without a branch, so that the loop is vectorised.
        return mapKernel<float, float>(
            [slope](float value) { return std::max(value, 0.0F) + slope * std::min(value, 0.0F); });
    }
    if (absolute && !holdsQuantized(input)) {
        requireType(input, "an input without a scale",
                    {ElementType::Int8, ElementType::Int16, ElementType::Int32, ElementType::Int64});
        return mapIntegers(operands,
                           [](std::int64_t value) { return wrappedProduct(value, value < 0 ? -1 : 1); });
    }
    const Requantizer positive = rescaled(operands);
    const Requantizer negative = rescaled(operands, slope);
    return mapQuantized(operands, [=, zeroPoint = AffineMap(input).zeroPoint](std::int32_t stored) {
        const std::int32_t value = stored - zeroPoint;
        return value >= 0 || absolute ? positive(std::abs(value)) : negative(value);
    });
}

/// x * relu6(x + 3) / 6 in the 16-bit arithmetic that TFLite has for 8-bit values.
class QuantizedHardSwish {
public:
    explicit QuantizedHardSwish(const Operands& operands)
        : input_(operands.input()),
          output_(operands.output()),
          toOutput_(input_.scale / 128 / output_.scale),
          toGate_(input_.scale / 128 / (3.0F / 32768)) {}

    std::int32_t operator()(std::int32_t stored) const {
        const std::int64_t fine = saturate<std::int16_t>((stored - input_.zeroPoint) * 128);
        std::int64_t gate = 0;  // From -1 at x = -3 to 1 at x = 3.
        if (toGate_.shift > 0) {
            gate = saturate<std::int16_t>(
                2 * timesMantissa(saturate<std::int16_t>(fine << (toGate_.shift - 1)), toGate_));
        } else {
            gate = roundingShiftRight(timesMantissa(fine, toGate_), -toGate_.shift);
        }
        const std::int64_t product = ((gate + 32768) >> 1) * timesMantissa(fine, toOutput_) / 32768;
        const auto raised = saturate<std::int16_t>(product << std::max(toOutput_.shift, 0));
        return roundingShiftRight(raised, std::max(-toOutput_.shift, 0)) + output_.zeroPoint;
    }

private:
    static std::int32_t timesMantissa(std::int64_t value, QuantizedMultiplier multiplier) {
        const std::int64_t mantissa =
            saturate<std::int16_t>((std::int64_t{multiplier.mantissa} + (1 << 15)) >> 16);
        return static_cast<std::int32_t>((value * mantissa + (1 << 14)) >> 15);
    }

    AffineMap input_;
    AffineMap output_;
    QuantizedMultiplier toOutput_;
    QuantizedMultiplier toGate_;
};

ForwardKernel prepareHardSwish(const Operands& operands) {
    const auto hardSwish = [](float value) { return value * std::min(std::max(value + 3, 0.0F), 6.0F) / 6; };
    if (operands.input().type == ElementType::Float32) {
        return mapKernel<float, float>(hardSwish);
    }
    return bitsOf(operands.input().type) == 8 ? mapQuantized(operands, QuantizedHardSwish(operands))
                                              : mapReals(operands, hardSwish);
}

}  // namespace

KernelRows rectifierKernels() {
    using enum OpCode;
    constexpr std::string_view types = "float32, int8, uint8, int16";
    return {
        {RELU, {prepareRectifier, prepareRectifierGradient, types}},
        {RELU6, {prepareRectifier, prepareRectifierGradient, types}},
        {RELU_N1_TO_1, {prepareRectifier, prepareRectifierGradient, types}},
        {RELU_0_TO_1, {prepareRectifier, prepareRectifierGradient, types}},
        {LEAKY_RELU, {prepareLeakyRectifier, prepareSlope, types}},
        {ABS, {prepareLeakyRectifier, prepareSlope, "float32, int8, uint8, int16, int32, int64"}},
        {HARD_SWISH, {prepareHardSwish, prepareSlope, types}},
    };
}

}  // namespace arenascope
