#include "core/kernels/products/output_stage.h"

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/products/vector_loops.h"

namespace arenascope {
namespace {

constexpr std::int64_t leastPeriod = 256;

std::vector<float> channelScales(const Tensor& weights, std::int64_t channels, std::int64_t period) {
    std::vector<float> scales(period, 1);
    const std::vector<float>& given = weights.quantization.scales;
    if (weights.type != ElementType::Float32 && !isGgml(weights.type) && !given.empty()) {
        require(given.size() == 1 || std::ssize(given) == channels,
                "the weights have {} scales for {} output channels", given.size(), channels);
        for (std::size_t index = 0; index < scales.size(); ++index) {
            scales[index] = given[index % given.size()];
        }
    }
    return scales;
}

}  // namespace

std::vector<QuantizedMultiplier> layerMultipliers(const Operands& operands, LayerSlots slots,
                                                  std::int64_t channels, std::int64_t count) {
    const Tensor& input = operands.input(slots.input);
    const OpCode code = operands.op->code;
    // TFLite multiplies the scales as floats in its kernels that take one scale for all channels.
    const bool oneScale =
        operands.input(slots.weights).quantization.scales.size() <= 1 &&
        (input.type == ElementType::UInt8 || code == OpCode::FULLY_CONNECTED || code == OpCode::BATCH_MATMUL);
    const float inputScale = AffineMap(input).scale;
    const float outputScale = AffineMap(operands.output()).scale;
    std::vector<QuantizedMultiplier> multipliers;
    multipliers.reserve(count);
    for (const float scale : channelScales(operands.input(slots.weights), channels, count)) {
        const double product = oneScale ? double{inputScale * scale} : double{inputScale} * scale;
        multipliers.emplace_back(product / outputScale);
    }
    return multipliers;
}

OutputStage::OutputStage(const Operands& operands, LayerSlots slots, std::int64_t channels,
                         WorkspaceLayout& layout)
    : outputType_(operands.output().type),
      channels_(channels),
      period_(std::min((leastPeriod + channels - 1) / channels * channels, operands.output().elements())),
      scales_(channelScales(operands.input(slots.weights), channels, period_)),
      realRange_(floatRange(operands.options().activation)) {
    const ElementType inputType = operands.input(slots.input).type;
    const ElementType weightType = operands.input(slots.weights).type;
    const bool real = inputType == ElementType::Float32 && outputType_ == ElementType::Float32;
    require(real || (isNarrowInteger(inputType) && weightType != ElementType::Float32 &&
                     (isNarrowInteger(outputType_) || outputType_ == ElementType::Int32)),
            "no kernel for {} times {} into {}", typeName(inputType), typeName(weightType),
            typeName(outputType_));

    const Tensor* bias = operands.hasInput(slots.bias) ? &operands.input(slots.bias) : nullptr;
    const ElementType declaredBias = bias != nullptr ? bias->type : operands.options().biasType;
    wide_ = inputType == ElementType::Int16 && declaredBias != ElementType::Int32;
    const ElementType integerBias = wide_ ? ElementType::Int64 : ElementType::Int32;
    const ElementType biasType = real ? ElementType::Float32 : integerBias;
    if (bias != nullptr) {
        require(bias->type == biasType && bias->elements() == channels,
                "the bias must be {} values of {}, but is {}", channels, typeName(biasType),
                bias->description());
        biasSlot_ = slots.bias;
    }
    bias_ = layout.reserve<std::byte>(period_, bitsOf(biasType) / 8);
    if (!real) {
        prepareMultipliers(operands, slots);
    }
}

void OutputStage::prepareMultipliers(const Operands& operands, LayerSlots slots) {
    multipliers_ = layerMultipliers(operands, slots, channels_, period_);
    zeroPoint_ = AffineMap(operands.output()).zeroPoint;
    storedRange_ = quantizedRange(realRange_, operands.output());
    if (!wide_) {
        requantizer_ = ByteRequantizer(multipliers_, zeroPoint_, storedRange_);
    }
}

void OutputStage::loadBias(const ForwardCall& call) const {
    const MutableData bias = bias_.in(call.workspace);
    if (!biasSlot_) {
        std::ranges::fill(bias, std::byte{});
        return;
    }
    const ConstData given = call.inputs[*biasSlot_];
    for (std::int64_t repeat = 0; repeat < period_ / channels_; ++repeat) {
        std::copy(given.begin(), given.end(), &bias[repeat * given.size()]);
    }
}

void OutputStage::lowerBias(const ForwardCall& call, std::span<const std::int32_t> values,
                            std::int32_t factor) const {
    const std::span<std::uint32_t> bias = viewAs<std::uint32_t>(bias_.in(call.workspace));
    for (std::size_t first = 0; first < bias.size(); first += values.size()) {
        for (std::size_t channel = 0; channel < values.size(); ++channel) {
            bias[first + channel] -= static_cast<std::uint32_t>(values[channel]) * factor;
        }
    }
}

template <typename Sum>
void OutputStage::write(std::span<const Sum> sums, std::int64_t first, const ForwardCall& call) const {
    const MutableData bias = bias_.in(call.workspace);
    const std::int64_t elementBytes = bitsOf(outputType_) / 8;
    for (std::int64_t done = 0; done < std::ssize(sums); done += period_) {
        const auto part = sums.subspan(done, std::min(period_, std::ssize(sums) - done));
        std::byte* output = &call.outputs[0][(first + done) * elementBytes];
        switch (outputType_) {
            case ElementType::Float32:
                if constexpr (std::is_same_v<Sum, float>) {
                    finishSums(part, scales_.data(), viewAs<float>(bias).data(), realRange_,
                               reinterpret_cast<float*>(output));
                }
                break;
            case ElementType::Int32: writeIntegers<std::int32_t>(part, bias, output); break;
            case ElementType::Int16: writeIntegers<std::int16_t>(part, bias, output); break;
            default:
                std::size_t written = 0;
                if constexpr (!std::is_same_v<Sum, double>) {
                    written = requantizer_.write(part, viewAs<std::int32_t>(bias).data(), output);
                }
                writeIntegers<std::uint8_t>(part, bias, output, written);
        }
    }
}

template <typename Stored, typename Sum>
void OutputStage::writeIntegers(std::span<const Sum> sums, MutableData bias, std::byte* output,
                                std::size_t from) const {
    auto* values = reinterpret_cast<Stored*>(output);
    for (std::size_t index = from; index < sums.size(); ++index) {
        const auto sum = static_cast<std::int64_t>(sums[index]);
        const QuantizedMultiplier& multiplier = multipliers_[index];
        const std::int32_t scaled =
            wide_ ? multiplier.applyWide(static_cast<std::int64_t>(sum + viewAs<std::uint64_t>(bias)[index]))
                  : multiplier.apply(static_cast<std::int32_t>(sum + viewAs<std::int32_t>(bias)[index]));
        values[index] = static_cast<Stored>(storedRange_.clamp(wrappingAdd(scaled, zeroPoint_)));
    }
}

template void OutputStage::write(std::span<const float>, std::int64_t, const ForwardCall&) const;
template void OutputStage::write(std::span<const std::int32_t>, std::int64_t, const ForwardCall&) const;
template void OutputStage::write(std::span<const double>, std::int64_t, const ForwardCall&) const;

}  // namespace arenascope
