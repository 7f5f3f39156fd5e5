// The scales and zero points that the reference kernels insist on.

#include <cmath>

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::reference {
namespace {

using enum OpCode;

constexpr std::string_view quantizeAgain = "quantise the model again with the TensorFlow Lite converter";

/// The kernels compare only the first scale and zero point, which are 0 for a tensor that has none.
double firstScale(const Tensor* tensor) {
    return scalesOf(tensor) > 0 ? static_cast<double>(tensor->quantization.scales.front()) : 0;
}

std::int64_t firstZeroPoint(const Tensor* tensor) {
    return scalesOf(tensor) > 0 ? tensor->quantization.zeroPoints.front() : 0;
}

void demand(Preparation& kernel, bool holds, std::string_view cause) {
    if (!holds) {
        kernel.refuse(fmt::format("{}; {}", cause, quantizeAgain));
    }
}

void requireSameQuantization(Preparation& kernel, const Tensor* one, const Tensor* other,
                             double tolerance = 0) {
    if (one != nullptr && other != nullptr &&
        (std::abs(firstScale(one) - firstScale(other)) > tolerance ||
         firstZeroPoint(one) != firstZeroPoint(other))) {
        kernel.refuse(
            "has operands with different scales or zero points, and its kernel cannot rescale; "
            "quantise them alike, or put a QUANTIZE before it");
    }
}

void requireOutputQuantization(Preparation& kernel, int scaleDivisor, std::int64_t zeroPoint,
                               double tolerance) {
    if (std::abs(firstScale(kernel.out()) * scaleDivisor - 1) > tolerance ||
        firstZeroPoint(kernel.out()) != zeroPoint) {
        kernel.refuse(fmt::format("needs an output with the scale 1/{} and the zero point {}; {}",
                                  scaleDivisor, zeroPoint, quantizeAgain));
    }
}

/// The int16 kernels allow their fixed output scale to be off by this share.
constexpr double int16ScaleTolerance = 0.001;

void checkWeightScales(Preparation& kernel, const Tensor* input, std::int64_t channels) {
    const std::int64_t scales = scalesOf(kernel.in(1));
    demand(kernel, scalesOf(input) > 0 && scales > 0, "has integer operands without scales");
    demand(kernel, scales <= 1 || scales == channels,
           "has weights whose scales are not one for each output channel");
}

void checkDenseScales(Preparation& kernel) {
    const Tensor* weights = kernel.in(1);
    if (scalesOf(weights) > 1) {
        checkWeightScales(kernel, kernel.in(0), dimensionOf(kernel.out(), -1));
        if (hasType(weights, ElementType::Int4)) {
            kernel.refuse(
                "has int4 weights with per-channel scales; convert with one scale for each dense layer");
        }
    } else if (kernel.in(2) != nullptr) {
        // The bias may be off by 2 % of one step of the output.
        const double error =
            std::abs(firstScale(kernel.in(0)) * firstScale(weights) - firstScale(kernel.in(2)));
        demand(kernel, error / firstScale(kernel.out()) <= 0.02,
               "has a bias whose scale is not the input's times the weights'");
    }
    if (firstZeroPoint(weights) != 0) {
        kernel.reportFault(Outcome::FailedAssertion, "has weights whose zero point is not 0");
    }
}

void checkSvdfScales(Preparation& kernel) {
    const double product =
        firstScale(kernel.in(slots::svdfState)) * firstScale(kernel.in(slots::svdfTimeWeights));
    const Tensor* bias = kernel.in(slots::svdfBias);
    demand(kernel, bias != nullptr && std::abs(firstScale(bias) - product) < 1e-5,
           "needs a bias whose scale is the state's times the time weights'");
}

/// Some kernels hold a multiplier in a form that has only a part of the range. They abort on any other, in a
/// release build too.
void requireMultiplier(Preparation& kernel, bool isInRange, std::string_view cause) {
    if (!isInRange) {
        kernel.refuse(
            fmt::format("has {}, on which AllocateTensors aborts; quantise the model again, with "
                        "calibration data that gives its tensors their real ranges",
                        cause));
    }
}

/// The operands are shifted up by this many bits before they are added.
void checkScalesOfSum(Preparation& kernel, int shift) {
    const double first = firstScale(kernel.in(0));
    const double second = isOneOf(kernel.code(), {ADD, SUB}) ? firstScale(kernel.in(1)) : first;
    requireMultiplier(kernel, std::min(first, second) > 0, "an input without a scale");
    requireMultiplier(kernel, 2 * std::max(first, second) < std::ldexp(firstScale(kernel.out()), shift),
                      "an output whose scale is too small beside its inputs'");
}

void checkScaleOfExponent(Preparation& kernel, double beta) {
    constexpr int fractionBits = 26;
    const double multiplier = std::ldexp(beta * firstScale(kernel.in(0)), fractionBits);
    requireMultiplier(kernel, multiplier > 1, "an input whose scale is too small");
}

void checkInt8Multipliers(Preparation& kernel) {
    const double first = firstScale(kernel.in(0));
    const double second = firstScale(kernel.in(1));
    // clang-format off
    switch (kernel.code()) {
        case ADD: case SUB: case ADD_N: case CUMSUM: return checkScalesOfSum(kernel, 20);
        case SOFTMAX: return checkScaleOfExponent(kernel, static_cast<double>(kernel.options().beta));
        case LOG_SOFTMAX: return checkScaleOfExponent(kernel, 1);
        case SQUARED_DIFFERENCE:
            return requireMultiplier(kernel, std::min(first, second) > 0, "an input without a scale");
        case EQUAL: case NOT_EQUAL: case LESS: case LESS_EQUAL: case GREATER: case GREATER_EQUAL:
            return requireMultiplier(kernel, std::min(first, second) > 0 && std::max(first, second) < 1,
                                     "an input whose scale is not between 0 and 1");
        default: return;
    }
    // clang-format on
}

void checkInt8(Preparation& kernel) {
    const Tensor* input = kernel.in(0);
    switch (kernel.code()) {
        case CONCATENATION:
        case ADD_N:
            for (const Tensor* each : kernel.operands.inputs) {
                requireSameQuantization(kernel, each, kernel.code() == ADD_N ? input : kernel.out());
            }
            return;
        case REDUCE_MAX:
        case REDUCE_MIN: return requireSameQuantization(kernel, input, kernel.out());
        case PAD:
        case PADV2: return requireSameQuantization(kernel, kernel.in(2), kernel.out());
        case SOFTMAX:
            return hasType(kernel.out(), ElementType::Int16)
                       ? requireOutputQuantization(kernel, 65536, -32768, int16ScaleTolerance)
                       : requireOutputQuantization(kernel, 256, -128, 0);
        case LOG_SOFTMAX: return requireOutputQuantization(kernel, 16, 127, 0);
        case LOGISTIC:
            return demand(kernel, firstZeroPoint(kernel.out()) == -128,
                          "needs an output with the zero point -128");
        case ABS:
        case RSQRT:
            return demand(kernel, scalesOf(input) > 0 && scalesOf(kernel.out()) > 0,
                          "has integer operands without scales");
        case HARD_SWISH:
            return demand(kernel, firstScale(input) < 128 * firstScale(kernel.out()),
                          "has an input scale of 128 times its output's or more");
        case SVDF: return checkSvdfScales(kernel);
        default: return;
    }
}

void checkInt16(Preparation& kernel) {
    switch (kernel.code()) {
        case SOFTMAX:
        case LOGISTIC:
        case TANH: requireOutputQuantization(kernel, 32768, 0, int16ScaleTolerance); [[fallthrough]];
        case ABS:
        case BATCH_MATMUL:
        case CONCATENATION:
        case MUL:
        case RELU:
        case RSQRT:
        case SQUARED_DIFFERENCE: return requireZeroPointsOfZero(kernel);
        case ADD: return checkScalesOfSum(kernel, 15);
        case SUB:
            checkScalesOfSum(kernel, 15);
            if (firstZeroPoint(kernel.in(0)) != 0 || firstZeroPoint(kernel.in(1)) != 0 ||
                firstZeroPoint(kernel.out()) != 0) {
                kernel.reportFault(Outcome::FailedAssertion,
                                   "has an int16 operand whose zero point is not 0");
            }
            return;
        default: return;
    }
}

void checkInt8AndInt16(Preparation& kernel, const Tensor* input) {
    switch (kernel.code()) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D:
        case TRANSPOSE_CONV: return checkWeightScales(kernel, input, dimensionOf(kernel.out(), 3));
        case FULLY_CONNECTED: return checkDenseScales(kernel);
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            if (std::ranges::any_of(slots::lstmWeights,
                                    [&](std::size_t slot) { return scalesOf(kernel.in(slot)) > 1; })) {
                kernel.reportFault(Outcome::WrongResults,
                                   "has per-channel weights, whose scales its kernel loses; convert with one "
                                   "scale for each matrix");
            }
            return;
        case AVERAGE_POOL_2D:
        case MAX_POOL_2D: return requireSameQuantization(kernel, input, kernel.out(), 1e-6);
        case ADD:
        case SUB: return demand(kernel, scalesOf(kernel.out()) > 0, "has integer operands without scales");
        default: return;
    }
}

}  // namespace

void requireZeroPointsOfZero(Preparation& kernel) {
    for (const auto* tensors : {&kernel.operands.inputs, &kernel.operands.outputs}) {
        for (const Tensor* tensor : *tensors) {
            demand(kernel, !hasType(tensor, ElementType::Int16) || firstZeroPoint(tensor) == 0,
                   "has an int16 operand whose zero point is not 0");
        }
    }
}

void checkQuantization(Preparation& kernel) {
    const OpCode code = kernel.code();
    const Tensor* input = kernel.in(code == TRANSPOSE_CONV ? slots::transposeConvInput : 0);
    if (code == QUANTIZE) {
        demand(kernel, scalesOf(kernel.out()) == 1, "needs an output with exactly one scale");
    } else if (isQuantizedType(input)) {
        checkInt8AndInt16(kernel, input);
        if (hasType(input, ElementType::Int8)) {
            checkInt8(kernel);
            checkInt8Multipliers(kernel);
        } else {
            checkInt16(kernel);
        }
    } else if ((code == ADD || code == SUB || code == DIV) && hasType(input, ElementType::Int32) &&
               scalesOf(input) + scalesOf(kernel.in(1)) > 0) {
        kernel.refuse("has int32 inputs with scales, which its kernel lacks; quantise to int8 or int16");
    }
}

}  // namespace arenascope::tflm::reference
