#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/elementwise/arithmetic_gradient.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

bool holdsReals(const Tensor& tensor) {
    return isFloating(tensor.type) || holdsQuantized(tensor);
}

/// The remainder that has the divisor's sign, from the one that has the dividend's.
template <typename T>
T flooredRemainder(T truncated, T divisor) {
    return truncated != 0 && (truncated < 0) != (divisor < 0) ? truncated + divisor : truncated;
}

std::int64_t truncatedRemainder(std::int64_t dividend, std::int64_t divisor) {
    return wrappedSum(dividend,
                      wrappedProduct(wrappedProduct(truncatedQuotient(dividend, divisor), divisor), -1));
}

ForwardKernel prepareFloorDivision(const Operands& operands) {
    if (holdsReals(operands.input())) {
        return combineReals(operands, [](double left, double right) { return std::floor(left / right); });
    }
    return combineIntegers(operands, [](std::int64_t left, std::int64_t right) {
        const std::int64_t remainder = truncatedRemainder(left, right);
        return truncatedQuotient(left, right) - (flooredRemainder(remainder, right) == remainder ? 0 : 1);
    });
}

ForwardKernel prepareFloorRemainder(const Operands& operands) {
    if (holdsReals(operands.input())) {
        return combineReals(operands, [](double left, double right) {
            return flooredRemainder(std::fmod(left, right), right);
        });
    }
    return combineIntegers(operands, [](std::int64_t left, std::int64_t right) {
        return flooredRemainder(truncatedRemainder(left, right), right);
    });
}

ForwardKernel preparePower(const Operands& operands) {
    if (holdsReals(operands.input())) {
        return combineReals(operands, [](double base, double exponent) { return std::pow(base, exponent); });
    }
    return combineIntegers(operands, [](std::int64_t base, std::int64_t exponent) {
        if (exponent < 0) {
            throw RunError("an integer is raised to a negative power");
        }
        std::int64_t power = 1;
        for (; exponent > 0; exponent /= 2, base = wrappedProduct(base, base)) {
            power = exponent % 2 == 1 ? wrappedProduct(power, base) : power;
        }
        return power;
    });
}

ForwardKernel prepareAngle(const Operands& operands) {
    return combineReals(operands, [](double y, double x) { return std::atan2(y, x); });
}

/// Quantised values are compared as they are stored: converters give all three tensors one scale.
template <typename Prefers>
ForwardKernel prepareExtreme(const Operands& operands) {
    const auto pick = [](auto left, auto right) { return Prefers()(left, right) ? left : right; };
    if (operands.input().type == ElementType::Float32) {
        return combineKernel<float>(operands, pick);
    }
    if (operands.input().type == ElementType::Int8) {
        return combineKernel<std::int8_t>(operands, pick);
    }
    return isFloating(operands.input().type) ? combineReals(operands, pick) : combineIntegers(operands, pick);
}

ForwardKernel prepareSquaredDifference(const Operands& operands) {
    if (isFloating(operands.input().type)) {
        requireFloat32(operands.input());
        return combineKernel<float>(operands,
                                    [](float left, float right) { return (left - right) * (left - right); });
    }
    if (!holdsQuantized(operands.input())) {
        return combineIntegers(operands, [](std::int64_t left, std::int64_t right) {
            const std::int64_t difference = wrappedSum(left, wrappedProduct(right, -1));
            return wrappedProduct(difference, difference);
        });
    }
    const CommonScale common(operands, operands.input().type == ElementType::Int16 ? 0 : 7);
    const Requantizer output = squareRequantizer(common, operands);
    return combineIntegers(operands, [common, output](std::int32_t left, std::int32_t right) {
        const std::int32_t difference = common.left(left) - common.right(right);
        return output(wrappingMultiply(difference, difference));
    });
}

ForwardKernel preparePrelu(const Operands& operands) {
    if (!holdsQuantized(operands.input())) {
        requireFloat32(operands.input(0));
        requireFloat32(operands.input(1));
        return combineKernel<float>(
            operands, [](float value, float slope) { return value * (value >= 0 ? 1 : slope); });
    }
    requireType(operands.input(1), "the slope", {ElementType::Int8, ElementType::UInt8, ElementType::Int16});
    const AffineMap input(operands.input(0));
    const AffineMap slopes(operands.input(1));
    const Requantizer positive = rescaled(operands);
    const Requantizer negative = productRequantizer(operands);
    return combineIntegers(operands, [=](std::int32_t stored, std::int32_t slope) {
        const std::int32_t value = stored - input.zeroPoint;
        return value >= 0 ? positive(value)
                          : negative(wrappingMultiply(value, wrappingAdd(slope, -slopes.zeroPoint)));
    });
}

template <typename Holds>
ForwardKernel prepareComparison(const Operands& operands) {
    const Tensor& input = operands.input();
    if (isFloating(input.type)) {
        return combineReals(operands, Holds());
    }
    if (!holdsQuantized(input) || input.type == ElementType::Int16) {
        return combineIntegers(operands, Holds());
    }
    // TFLite compares real values that it has rounded to 8 binary places.
    const auto inFixedPoint = [&](std::size_t slot) {
        const AffineMap map(operands.input(slot));
        return CommonScale::Input{QuantizedMultiplier(map.scale), map.zeroPoint, 8};
    };
    return combineIntegers(
        operands, [first = inFixedPoint(0), second = inFixedPoint(1)](std::int32_t left, std::int32_t right) {
            return Holds()(first(left), second(right));
        });
}

template <typename Function>
ForwardKernel prepareBitwise(const Operands& operands) {
    return combineIntegers(operands, Function());
}

ForwardKernel prepareRightShift(const Operands& operands) {
    return combineIntegers(
        operands, [widest = bitsOf(operands.input().type) - 1](std::int64_t value, std::int64_t bits) {
            return value >> std::clamp<std::int64_t>(bits, 0, widest);
        });
}

ForwardKernel prepareSumOfAll(const Operands& operands) {
    for (const Tensor* input : operands.inputs) {
        requireShape(*input, "each input", operands.output().shape);
    }
    const Tensor& output = operands.output();
    require(!holdsQuantized(output), "there is no kernel for quantised values");
    return {[access = ElementAccess(output), count = output.elements(),
             real = isFloating(output.type)](const ForwardCall& call) {
        for (std::int64_t index = 0; index < count; ++index) {
            double sum = 0;
            std::int64_t wholeSum = 0;
            for (const ConstData input : call.inputs) {
                sum += access.number(input, index);
                wholeSum = wrappedSum(wholeSum, access.integer(input, index));
            }
            real ? access.setReal(call.outputs[0], index, sum)
                 : access.setInteger(call.outputs[0], index, wholeSum);
        }
    }};
}

}  // namespace

KernelRows binaryFunctionKernels() {
    using enum OpCode;
    constexpr std::string_view numbers = "float32, int8, uint8, int16, int32, int64";
    constexpr std::string_view comparable = "float32, int8, uint8, int16, int32, int64, bool";
    constexpr std::string_view integers = "int8, uint8, int16, int32, int64";
    return {
        {ADD_N, {prepareSumOfAll, nullptr, "float32, int32, int64"}},
        {ATAN2, {prepareAngle, nullptr, "float32"}},
        {FLOOR_DIV, {prepareFloorDivision, nullptr, numbers}},
        {FLOOR_MOD, {prepareFloorRemainder, nullptr, numbers}},
        {MAXIMUM, {prepareExtreme<std::greater<>>, nullptr, numbers}},
        {MINIMUM, {prepareExtreme<std::less<>>, nullptr, numbers}},
        {POW, {preparePower, prepareArithmeticGradient, numbers}},
        {PRELU, {preparePrelu, nullptr, "float32, int8, uint8, int16"}},
        {SQUARED_DIFFERENCE, {prepareSquaredDifference, prepareArithmeticGradient, numbers}},
        {EQUAL, {prepareComparison<std::equal_to<>>, nullptr, comparable}},
        {NOT_EQUAL, {prepareComparison<std::not_equal_to<>>, nullptr, comparable}},
        {GREATER, {prepareComparison<std::greater<>>, nullptr, comparable}},
        {GREATER_EQUAL, {prepareComparison<std::greater_equal<>>, nullptr, comparable}},
        {LESS, {prepareComparison<std::less<>>, nullptr, comparable}},
        {LESS_EQUAL, {prepareComparison<std::less_equal<>>, nullptr, comparable}},
        {LOGICAL_AND, {prepareBitwise<std::bit_and<>>, nullptr, "bool"}},
        {LOGICAL_OR, {prepareBitwise<std::bit_or<>>, nullptr, "bool"}},
        {BITWISE_XOR, {prepareBitwise<std::bit_xor<>>, nullptr, integers}},
        {RIGHT_SHIFT, {prepareRightShift, nullptr, integers}},
    };
}

}  // namespace arenascope
