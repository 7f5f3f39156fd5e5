#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/activation.h"
#include "core/kernels/elementwise/arithmetic_gradient.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

template <typename Function>
ForwardKernel floatArithmetic(const Operands& operands, Function function) {
    requireFloat32(operands.input());
    return combineKernel<float>(
        operands, [function, range = floatRange(operands.options().activation)](float left, float right) {
            return range.clamp(function(left, right));
        });
}

template <typename Function>
ForwardKernel integerArithmetic(const Operands& operands, Function function) {
    const auto bounds = floatRange(operands.options().activation);
    const auto bound = [](float limit, std::int64_t unbounded) {
        return std::isinf(limit) ? unbounded : static_cast<std::int64_t>(limit);
    };
    const ActivationRange<std::int64_t> range{bound(bounds.low, INT64_MIN), bound(bounds.high, INT64_MAX)};
    return combineIntegers(
        operands, [=](std::int64_t left, std::int64_t right) { return range.clamp(function(left, right)); });
}

template <typename Function>
ForwardKernel quantizedArithmetic(const Operands& operands, const Function& function) {
    if (operands.input().type != operands.output().type) {
        return combineIntegers(operands, function);
    }
    return forNarrowType(operands.input().type,
                         [&]<typename T>(T /*tag*/) { return combineKernel<T>(operands, function); });
}

bool isFloatArithmetic(const Operands& operands) {
    return isFloating(operands.input().type);
}

ForwardKernel prepareSum(const Operands& operands) {
    const int sign = operands.op->code == OpCode::SUB ? -1 : 1;
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, [factor = static_cast<float>(sign)](float left, float right) {
            return left + factor * right;
        });
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, [sign](std::int64_t left, std::int64_t right) {
            return wrappedSum(left, wrappedProduct(sign, right));
        });
    }
    const CommonScale common(operands, operands.input().type == ElementType::Int16 ? 15 : 20);
    const Requantizer output = sumRequantizer(common, operands);
    return quantizedArithmetic(operands, [common, output, sign](std::int32_t left, std::int32_t right) {
        return output(wrappingAdd(common.left(left), sign * common.right(right)));
    });
}

ForwardKernel prepareProduct(const Operands& operands) {
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, std::multiplies<float>());
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, wrappedProduct);
    }
    const AffineMap first(operands.input(0));
    const AffineMap second(operands.input(1));
    const Requantizer output = productRequantizer(operands);
    return quantizedArithmetic(operands, [first, second, output](std::int32_t left, std::int32_t right) {
        return output(wrappingMultiply(left - first.zeroPoint, right - second.zeroPoint));
    });
}

ForwardKernel prepareQuotient(const Operands& operands) {
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, std::divides<float>());
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, truncatedQuotient);
    }
    return combineReals(operands,
                        [range = floatRange(operands.options().activation)](double left, double right) {
                            return range.clamp(static_cast<float>(left / right));
                        });
}

}  // namespace

KernelRows arithmeticKernels() {
    constexpr std::string_view types = "float32, int8, uint8, int16, int32, int64";
    return {
        {OpCode::ADD, {prepareSum, prepareArithmeticGradient, types}},
        {OpCode::SUB, {prepareSum, prepareArithmeticGradient, types}},
        {OpCode::MUL, {prepareProduct, prepareArithmeticGradient, types}},
        {OpCode::DIV, {prepareQuotient, prepareArithmeticGradient, types}},
    };
}

}  // namespace arenascope
