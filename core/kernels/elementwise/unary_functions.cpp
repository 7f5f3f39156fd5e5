#include <numbers>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/elementwise/float_curves.h"
#include "core/kernels/elementwise/real_functions.h"
#include "core/kernels/elementwise/slopes.h"
#include "core/kernels/gradients.h"
#include "core/kernels/int16_curve.h"
#include "core/kernels/int16_sigmoid.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

/// Quantised values take the float function's result, rounded.
template <typename Function>
ForwardKernel realFunctionKernel(const Operands& operands, Function function) {
    if (operands.input().type == ElementType::Float32) {
        return mapKernel<float, float>(function);
    }
    const AffineMap input(operands.input());
    const AffineMap output(operands.output());
    return mapQuantized(operands, [=, inverseScale = 1 / output.scale](std::int32_t stored) {
        const float value = input.scale * static_cast<float>(stored - input.zeroPoint);
        return roundToInteger(function(value) * inverseScale) + output.zeroPoint;
    });
}

float exactGelu(float value) {
    return value * std::erfc(-value / std::numbers::sqrt2_v<float>) / 2;
}

float approximateGelu(float value) {
    constexpr float rootOfTwoOverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return value * (1 + std::tanh(rootOfTwoOverPi * (value + 0.044715F * value * value * value))) / 2;
}

using RealFunction = float (*)(float);

RealFunction realFunctionOf(const Operator& op) {
    switch (op.code) {
        case OpCode::CEIL: return ceilf;
        case OpCode::COS: return cosf;
        case OpCode::ELU: return [](float value) { return value < 0 ? std::expm1(value) : value; };
        case OpCode::EXP: return expf;
        case OpCode::FLOOR: return floorf;
        case OpCode::GELU: return op.options.approximate ? approximateGelu : exactGelu;
        case OpCode::LOG: return logf;
        case OpCode::LOGISTIC: return logistic;
        case OpCode::ROUND: return nearbyintf;  // Halves go to the even neighbour.
        case OpCode::RSQRT: return [](float value) { return 1 / std::sqrt(value); };
        case OpCode::SIN: return sinf;
        case OpCode::SQRT: return sqrtf;
        default: return tanhf;
    }
}

/// Where LOG and RSQRT have no finite value, the table has the output's extreme.
Int16Curve tabulated(const Operands& operands) {
    const AffineMap input(operands.input());
    const AffineMap output(operands.output());
    const OpCode code = operands.op->code;
    const auto stored = [&, function = realFunctionOf(*operands.op)](float value) -> float {
        if (value <= 0 && code != OpCode::EXP) {
            return code == OpCode::LOG ? -32768.5F : 32767.5F;
        }
        return function(value) * (65536 / (65535 * output.scale));
    };
    return {stored, input.scale * INT16_MIN, input.scale * INT16_MAX};
}

ForwardKernel prepareRealFunction(const Operands& operands) {
    const OpCode code = operands.op->code;
    if (operands.input().type == ElementType::Int16 && AffineMap(operands.input()).zeroPoint == 0 &&
        AffineMap(operands.output()).zeroPoint == 0 &&
        (code == OpCode::EXP || code == OpCode::LOG || code == OpCode::RSQRT)) {
        return mapKernel<std::int16_t, std::int16_t>(tabulated(operands));
    }
    if (const auto fast = floatCurveKernel(*operands.op);
        fast && operands.input().type == ElementType::Float32) {
        return *fast;
    }
    return realFunctionKernel(operands, realFunctionOf(*operands.op));
}

ForwardKernel prepareSigmoid(const Operands& operands) {
    return Int16Sigmoid::suits(operands) ? mapKernel<std::int16_t, std::int16_t>(Int16Sigmoid(operands))
                                         : prepareRealFunction(operands);
}

/// For the functions that plain integers have too; `function(value, multiply)`.
template <typename Function>
ForwardKernel numberFunctionKernel(const Operands& operands, Function function) {
    if (isFloating(operands.input().type) || holdsQuantized(operands.input())) {
        return realFunctionKernel(
            operands, [function](float value) { return function(value, std::multiplies<float>()); });
    }
    return mapIntegers(operands, [function](std::int64_t value) { return function(value, wrappedProduct); });
}

ForwardKernel prepareNegation(const Operands& operands) {
    return numberFunctionKernel(operands, [](auto value, auto multiply) { return multiply(value, -1); });
}

ForwardKernel prepareSquare(const Operands& operands) {
    return numberFunctionKernel(operands, [](auto value, auto multiply) { return multiply(value, value); });
}

ForwardKernel prepareSign(const Operands& operands) {
    return numberFunctionKernel(
        operands, [](auto value, auto multiply) { return multiply(value != 0, value < 0 ? -1 : 1); });
}

ForwardKernel prepareNot(const Operands& operands) {
    return mapIntegers(operands, std::logical_not<>());
}

/// The slopes of LOGISTIC and TANH follow from their outputs.
BackwardKernel prepareSigmoidGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[lowest = operands.op->code == OpCode::TANH ? -1.0F : 0.0F](const BackwardCall& call) {
        storeGradient(call.inputGradients[0], [lowest, incoming = call.outputGradient,
                                               output = viewAs<float>(call.output)](std::int64_t index) {
            return incoming[index] * (output[index] - lowest) * (1 - output[index]);
        });
    }};
}

}  // namespace

KernelRows unaryFunctionKernels() {
    using enum OpCode;
    constexpr std::string_view reals = "float32, int8, uint8, int16";
    constexpr std::string_view numbers = "float32, int8, uint8, int16, int32, int64";
    KernelRows rows{
        {LOGISTIC, {prepareSigmoid, prepareSigmoidGradient, reals}},
        {TANH, {prepareSigmoid, prepareSigmoidGradient, reals}},
        {NEG, {prepareNegation, prepareSlope, numbers}},
        {SIGN, {prepareSign, nullptr, numbers}},
        {SQUARE, {prepareSquare, prepareSlope, numbers}},
        {LOGICAL_NOT, {prepareNot, nullptr, "bool"}},
    };
    for (const OpCode code : {CEIL, COS, ELU, EXP, FLOOR, GELU, LOG, ROUND, RSQRT, SIN, SQRT}) {
        rows.push_back(
            {code,
             {prepareRealFunction, isOneOf(code, {CEIL, FLOOR, ROUND}) ? nullptr : prepareSlope, reals}});
    }
    return rows;
}

}  // namespace arenascope
