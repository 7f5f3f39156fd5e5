#include "tests/support/layer_case.h"

#include <algorithm>

#include "core/ir/array.h"

namespace arenascope::testing {
namespace {

std::vector<std::byte> storedBytes(const Tensor& tensor, const Values& values) {
    if (tensor.type != ElementType::Int4) {
        return arrayOf(tensor.type, tensor.shape, values).data;
    }
    std::vector<std::byte> bytes(tensor.size().count());
    for (std::size_t index = 0; index < values.size(); ++index) {
        bytes[index / 2] |= static_cast<std::byte>((static_cast<int>(values[index]) & 15) << (index % 2 * 4));
    }
    return bytes;
}

std::int32_t between(std::int32_t least, std::int32_t most, std::mt19937& random) {
    return least + static_cast<std::int32_t>(random() % (most - least + 1));
}

/// Scales are multiples of a power of two, so their products are the same as floats and as doubles.
Quantization randomQuantization(ElementType type, float scale, std::int32_t channels, std::mt19937& random) {
    Quantization quantization;
    for (std::int32_t channel = 0; channel < channels && type != ElementType::Float32; ++channel) {
        quantization.scales.push_back(scale * static_cast<float>(between(32, 95, random)) / 64);
        quantization.zeroPoints.push_back(type == ElementType::UInt8 ? between(100, 150, random) : 0);
    }
    return quantization;
}

Quantization activationQuantization(ElementType type, float scale, std::mt19937& random) {
    Quantization quantization =
        randomQuantization(type, type == ElementType::Int16 ? scale / 256 : scale, 1, random);
    if (type == ElementType::Int8) {
        quantization.zeroPoints = {between(-50, 50, random)};
    }
    return quantization;
}

OperatorOptions randomWindowOptions(std::mt19937& random) {
    return {.present = true,
            .activation = static_cast<Activation>(between(0, 3, random)),
            .padding = static_cast<Padding>(between(0, 1, random)),
            .strideHeight = between(1, 3, random),
            .strideWidth = between(1, 3, random),
            .dilationHeight = between(1, 2, random),
            .dilationWidth = between(1, 2, random),
            .filterHeight = between(1, 3, random),
            .filterWidth = between(1, 3, random),
            .keepDims = between(0, 1, random) == 1};
}

void addRandomWeights(LayerCase& layer, ElementType type, const Shape& shape, std::mt19937& random) {
    const ElementType inputType = layer.inputs[0].type;
    const std::int32_t axis = layer.op.code == OpCode::DEPTHWISE_CONV_2D ? 3 : 0;
    Quantization quantization = randomQuantization(type, type == ElementType::Int4 ? 0.125F : 1.0F / 128,
                                                   type == ElementType::UInt8 ? 1 : shape[axis], random);
    quantization.axis = axis;
    layer.addRandomInput(type, shape, random, quantization);
    if (between(0, 3, random) > 0) {
        const bool real = inputType == ElementType::Float32;
        const ElementType integer = inputType == ElementType::Int16 ? ElementType::Int64 : ElementType::Int32;
        layer.addInput(real ? inputType : integer, {shape[axis]},
                       randomStoredValues(real ? inputType : ElementType::Int8, shape[axis], random));
    }
    // A small output scale makes factors of a half and more.
    const float outputScale = between(0, 7, random) == 0 ? 1.0F / 4096 : 1.0F / 16;
    layer.output = {.type = inputType,
                    .quantization = activationQuantization(inputType, outputScale, random)};
}

}  // namespace

void LayerCase::addInput(ElementType type, Shape shape, Values stored, Quantization quantization) {
    inputs.push_back({.type = type, .shape = std::move(shape), .quantization = std::move(quantization)});
    values.push_back(std::move(stored));
}

void LayerCase::addRandomInput(ElementType type, const Shape& shape, std::mt19937& random,
                               Quantization quantization) {
    addInput(type, shape, randomStoredValues(type, elementCount(shape), random), std::move(quantization));
}

std::unique_ptr<KernelHarness> LayerCase::harness() const {
    ModelBuilder builder;
    std::vector<TensorIndex> tensors(inputs.size());
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
        const Tensor& input = inputs[slot];
        const bool constant = (slot > 0 && constantWeights) || input.type == ElementType::Int4 ||
                              input.type == ElementType::Int32;
        tensors[slot] = constant ? builder.constant(input.shape, input.type, storedBytes(input, values[slot]),
                                                    input.quantization)
                                 : builder.input(input.shape, input.type, input.quantization);
    }
    Tensor& result = builder[builder.apply(op.code, tensors, op.options)];
    result.type = output.type;
    result.quantization = output.quantization;
    auto harness = std::make_unique<KernelHarness>(std::move(builder));
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
        if (!harness->operands().input(slot).isConstant()) {
            harness->setInput(slot, values[slot]);
        }
    }
    return harness;
}

Values randomStoredValues(ElementType type, std::int64_t count, std::mt19937& random) {
    Values numbers(count);
    std::ranges::generate(numbers, [&]() -> double {
        if (type == ElementType::Float32) {
            return between(-(1 << 20), 1 << 20, random) / static_cast<double>(1 << 20);
        }
        const std::int32_t half = 1 << (bitsOf(type) - 1);
        return between(-half, half - 1, random) + (type == ElementType::UInt8 ? half : 0);
    });
    return numbers;
}

LayerCase randomLayer(OpCode code, LayerSize size, std::uint32_t seed, ElementType type,
                      ElementType weightType) {
    std::mt19937 random(seed);
    LayerCase layer{.op = {.code = code, .options = randomWindowOptions(random)}};
    OperatorOptions& options = layer.op.options;
    const bool wide = size == LayerSize::ManyChannels;
    const bool tall = size == LayerSize::ManyBands;
    const std::int32_t groups = code == OpCode::CONV_2D ? between(1, 2, random) : 1;
    const std::int32_t groupInputs = tall ? between(17, 23, random) : between(1, wide ? 35 : 3, random);
    const std::int32_t groupOutputs = between(2, wide ? 35 : 3, random);
    const Shape image{tall ? 1 : between(1, 2, random), tall ? 60 : between(5, 7, random),
                      tall ? 20 : between(5, 7, random), groups * groupInputs};
    layer.addRandomInput(type, image, random, activationQuantization(type, 1.0F / 64, random));
    if (code == OpCode::FULLY_CONNECTED) {
        addRandomWeights(layer, weightType, {groupOutputs, groupInputs}, random);
    } else if (code == OpCode::CONV_2D) {
        addRandomWeights(layer, weightType,
                         {groups * groupOutputs, options.filterHeight, options.filterWidth, groupInputs},
                         random);
    } else if (code == OpCode::DEPTHWISE_CONV_2D) {
        options.depthMultiplier = between(1, 3, random);
        addRandomWeights(
            layer, weightType,
            {1, options.filterHeight, options.filterWidth, groupInputs * options.depthMultiplier}, random);
    } else {
        options.dilationHeight = options.dilationWidth = 1;
        layer.output = {.type = type, .quantization = layer.inputs[0].quantization};
    }
    return layer;
}

}  // namespace arenascope::testing
