#include "core/kernels/activation.h"

#include <cmath>

#include "core/kernels/fixed_point.h"

namespace arenascope {
namespace {

template <typename T>
constexpr ActivationRange<std::int32_t> wholeRange{std::numeric_limits<T>::min(),
                                                   std::numeric_limits<T>::max()};

ActivationRange<std::int32_t> storableRange(ElementType type) {
    switch (type) {
        case ElementType::Int8: return wholeRange<std::int8_t>;
        case ElementType::UInt8: return wholeRange<std::uint8_t>;
        case ElementType::Int16: return wholeRange<std::int16_t>;
        case ElementType::UInt16: return wholeRange<std::uint16_t>;
        default: return wholeRange<std::int32_t>;
    }
}

}  // namespace

ActivationRange<float> floatRange(Activation activation) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    switch (activation) {
        case Activation::Relu: return {0, infinity};
        case Activation::ReluMinus1To1: return {-1, 1};
        case Activation::Relu6: return {0, 6};
        default: return {-infinity, infinity};
    }
}

ActivationRange<std::int32_t> quantizedRange(Activation activation, const Tensor& output) {
    return quantizedRange(floatRange(activation), output);
}

ActivationRange<std::int32_t> quantizedRange(ActivationRange<float> real, const Tensor& output) {
    const auto storable = storableRange(output.type);
    const AffineMap map(output);
    const auto stored = [&](float bound, std::int32_t unbounded) {
        return std::isinf(bound) ? unbounded
                                 : storable.clamp(map.zeroPoint + roundToInteger(bound / map.scale));
    };
    return {stored(real.low, storable.low), stored(real.high, storable.high)};
}

float activate(Activation activation, float value) {
    switch (activation) {
        case Activation::Tanh: return std::tanh(value);
        case Activation::SignBit: return std::signbit(value) ? 1 : 0;
        default: return floatRange(activation).clamp(value);
    }
}

ActivationRange<float> rectifierRange(OpCode code) {
    switch (code) {
        case OpCode::RELU: return floatRange(Activation::Relu);
        case OpCode::RELU6: return floatRange(Activation::Relu6);
        case OpCode::RELU_N1_TO_1: return floatRange(Activation::ReluMinus1To1);
        default: return {0, 1};
    }
}

std::optional<ActivationRange<float>> clippingOf(const Operator& op) {
    using enum OpCode;
    if (isOneOf(op.code, {RELU, RELU6, RELU_0_TO_1, RELU_N1_TO_1})) {
        return rectifierRange(op.code);
    }
    const Activation fused = op.options.activation;
    const bool clips = fused != Activation::None && fused <= Activation::Relu6 &&
                       isOneOf(op.code, {ADD, AVERAGE_POOL_2D, CONV_2D, DEPTHWISE_CONV_2D, FULLY_CONNECTED,
                                         MAX_POOL_2D, MUL, SUB});
    return clips ? std::optional(floatRange(fused)) : std::nullopt;
}

}  // namespace arenascope
