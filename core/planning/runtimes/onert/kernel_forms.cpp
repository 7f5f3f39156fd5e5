// The ranks, options and quantisations that onert rejects, and those that its kernels pass over in silence.

#include "core/ir/operators/attention_layout.h"
#include "core/planning/runtimes/onert/kernel_checks.h"

namespace arenascope::onert {
namespace {

using enum OpCode;

/// Most of its kernels are four nested loops.
constexpr std::int32_t loopedRank = 4;

Refusal onlyIf(bool condition, const char* text) {
    return condition ? Refusal(text) : std::nullopt;
}

bool broadcastsBeyond(const Operands& operands, std::int32_t rank) {
    return operands.output().rank() > rank && std::ranges::any_of(operands.inputs, [&](const Tensor* input) {
               return input != nullptr && input->shape != operands.output().shape;
           });
}

bool rescales(const Operands& operands) {
    const Tensor& output = operands.output();
    return std::ranges::any_of(operands.inputs, [&](const Tensor* input) {
        return input != nullptr && input->type == output.type &&
               (input->quantization.scales != output.quantization.scales ||
                input->quantization.zeroPoints != output.quantization.zeroPoints);
    });
}

/// A dynamic tensor's placeholder says nothing.
bool isImage(const Tensor& tensor) {
    return tensor.rank() == loopedRank && !tensor.dynamic;
}

bool isBlockFormat(const Tensor& tensor) {
    return tensor.type == ElementType::GgmlQ4 || tensor.type == ElementType::GgmlQ8;
}

Refusal refusalOfRank(const Operands& operands) {
    const auto within = [&](std::int32_t lowest, std::int32_t highest) -> Refusal {
        const std::int32_t rank = operands.input(0).rank();
        if (operands.input(0).dynamic || (rank >= lowest && rank <= highest)) {
            return std::nullopt;
        }
        return fmt::format("has an input of rank {}, but its kernel takes rank {} at {}; reshape it", rank,
                           rank < lowest ? lowest : highest, rank < lowest ? "least" : "most");
    };
    const auto broadcastsWithin = [&](std::int32_t highest) -> Refusal {
        if (!broadcastsBeyond(operands, highest)) {
            return std::nullopt;
        }
        return fmt::format(
            "broadcasts in more than the {} dimensions that its kernel takes; reshape to fewer", highest);
    };
    constexpr std::int32_t anyRank = std::numeric_limits<std::int32_t>::max();
    // clang-format off
    switch (operands.op->code) {
        case BATCH_TO_SPACE_ND: case SPACE_TO_BATCH_ND: case ROPE: return within(loopedRank, loopedRank);
        case RMS_NORM: return within(3, loopedRank);
        case BATCH_MATMUL: return within(2, loopedRank);
        case FULLY_CONNECTED: return within(2, anyRank);
        case MEAN: case PAD: case PADV2: case REDUCE_ALL: case REDUCE_ANY: case REDUCE_MAX: case REDUCE_PROD:
        case SUM: return within(0, loopedRank);
        case STRIDED_SLICE: return within(0, loopedRank + 1);
        case FLOOR_MOD: case SQUARED_DIFFERENCE: return broadcastsWithin(loopedRank);
        case ADD: case DIV: case MUL: case SUB:
            return inputHasType(operands, 0, ElementType::Float32) ? broadcastsWithin(loopedRank + 1) : std::nullopt;
        default: return std::nullopt;
    }
    // clang-format on
}

/// Of four dimensions, a reduction may drop the height and the width together, or the channels.
bool dropsOtherAxes(const Shape& input, const Shape& output) {
    if (input.size() != loopedRank) {
        return false;
    }
    if (output.size() == 2) {
        return output != Shape{input[0], input[3]};
    }
    const auto keeps = [&](std::size_t axis) {
        return output == Shape{input[0], input[axis], 1} && input[3] == 1;
    };
    return output.size() == 3 && output != Shape{input[0], input[1], input[2]} && !keeps(1) && !keeps(2);
}

Refusal refusalOfConvolution(const Operands& operands) {
    if (!operands.hasInput(2)) {
        return "has no bias, which its loader insists on; give it a bias of zeros";
    }
    const Tensor& filter = operands.input(1);
    const bool isDepthwise = operands.op->code == DEPTHWISE_CONV_2D;
    if (isHybrid(operands)) {
        return onlyIf(filter.rank() > 0 && std::ssize(filter.quantization.scales) !=
                                               (isDepthwise ? filter.shape.back() : filter.shape.front()),
                      "has hybrid weights without a scale for each channel; quantise them by channel");
    }
    if (filter.type != ElementType::Int8) {
        return std::nullopt;
    }
    if (!filter.isConstant()) {
        return onlyIf(!isDepthwise,
                      "has computed int8 weights, but its kernel needs constant ones; use float32");
    }
    return onlyIf(
        std::ranges::any_of(filter.quantization.zeroPoints, [](std::int64_t zero) { return zero != 0; }),
        "has int8 weights with a zero point other than 0; quantise them symmetrically");
}

Refusal refusalOfDense(const Operands& operands) {
    if (operands.inputs.size() < 3) {
        return "has two inputs, but its loader insists on three; give it a bias, or -1 for none";
    }
    return onlyIf(isBlockFormat(operands.input(1)) &&
                      (operands.hasInput(2) || operands.options().activation != Activation::None),
                  "has a bias or a fused activation, which its kernel for GGML weights lacks; make each an "
                  "operator of its own");
}

Refusal refusalOfAttention(const Operands& operands) {
    for (std::size_t slot = attention::queryWeights; slot <= attention::valueCache; ++slot) {
        if (operands.input(slot).type != ElementType::Float32) {
            return "has an operand that is not float32, which its kernel takes for one; export it in float32";
        }
    }
    const Shape& shape = operands.input().shape;
    return onlyIf(
        shape.size() != 3 || shape[0] != 1 || shape[1] != 1 ||
            operands.input(attention::position).type != ElementType::Int64,
        "takes only one token of one sequence, at an int64 position; export the decoding step alone");
}

Refusal refusalOfOptions(const Operands& operands) {
    const OperatorOptions& options = operands.options();
    const auto isComputed = [&](std::size_t slot) {
        return operands.hasInput(slot) && !operands.input(slot).isConstant();
    };
    const bool isInt8 = inputHasType(operands, 0, ElementType::Int8);
    const bool isUInt8 = inputHasType(operands, 0, ElementType::UInt8);
    constexpr const char* otherScales =
        "has inputs with another scale or zero point than its output; give them all the same";
    // clang-format off
    switch (operands.op->code) {
        case CONV_2D: case DEPTHWISE_CONV_2D: return refusalOfConvolution(operands);
        case FULLY_CONNECTED: return refusalOfDense(operands);
        case BATCH_MATMUL:
            return onlyIf(!isComputed(0), "has a constant left input; transpose the product, so that the "
                                          "constant is on the right");
        case CONCATENATION: return onlyIf(isInt8 && rescales(operands), otherScales);
        case MAXIMUM: case MINIMUM: return onlyIf(isUInt8 && rescales(operands), otherScales);
        case PAD: case PADV2: return onlyIf((isInt8 || isUInt8) && rescales(operands), otherScales);
        case GATHER:
            return onlyIf(options.batchDims != 0, "has batch_dims, which its loader drops; gather from a flattened table");
        case RESIZE_BILINEAR:
            return onlyIf(options.alignCorners && options.halfPixelCenters,
                          "has both align_corners and half_pixel_centers; choose one");
        case ROPE:
            return onlyIf(options.ropeMode != 0, "has the mode GPT_J, which its kernel lacks; export it with GPT_NEOX");
        case ATTENTION:
            return refusalOfAttention(operands);
        case REVERSE_V2:
            return onlyIf(operands.input(1).elements() != 1, "reverses several axes; reverse them one after another");
        case SPACE_TO_BATCH_ND:
            return onlyIf(isComputed(1) || isComputed(2),
                          "has a computed block or padding, but needs constants; convert with fixed input shapes");
        case SPLIT: return onlyIf(isComputed(0), "has a computed axis, which crashes it; make that a constant");
        case MEAN: case REDUCE_ALL: case REDUCE_ANY: case REDUCE_MAX: case REDUCE_PROD: case SUM:
            return onlyIf(!operands.output().dynamic && dropsOtherAxes(operands.input(0).shape, operands.output().shape),
                          "drops other axes than the channels, or than the height and the width together; "
                          "set keep_dims, and reshape afterwards");
        default: return std::nullopt;
    }
    // clang-format on
}

/// Its loader drops the fused activations of these.
bool dropsActivation(OpCode code) {
    return code == CONCATENATION || code == L2_NORMALIZATION;
}

constexpr const char* droppedActivation =
    "has a fused activation, which its loader drops; make that an operator of its own";
constexpr const char* beyondLoops = "has more than the 4 dimensions that its kernel walks; reshape to fewer";

/// Only FULLY_CONNECTED reads sparse weights, and none reads TFLite Micro's compressed ones.
bool misreadsEncoding(const Operands& operands) {
    return std::ranges::any_of(operands.inputs, [&](const Tensor* input) {
        return input != nullptr && input->encoded && !input->external && !isBlockFormat(*input) &&
               (input->lookupTable || input->blockScales || operands.op->code != FULLY_CONNECTED);
    });
}

}  // namespace

Refusal refusalOfKernelForm(const Operands& operands) {
    const Activation activation = operands.options().activation;
    if ((activation == Activation::Tanh || activation == Activation::SignBit) &&
        operands.op->code != UNIDIRECTIONAL_SEQUENCE_LSTM && !dropsActivation(operands.op->code)) {
        return "has a fused activation that is not a clamp, which its kernel lacks; make that an operator of "
               "its own";
    }
    const Refusal refusal = refusalOfRank(operands);
    return refusal ? refusal : refusalOfOptions(operands);
}

Refusal wrongResultOf(const Operands& operands) {
    if (misreadsEncoding(operands)) {
        return "has sparse, blockwise or compressed weights, which its kernel reads as plain ones; convert "
               "without that encoding";
    }
    const OperatorOptions& options = operands.options();
    // clang-format off
    switch (operands.op->code) {
        case CONV_2D:
            return onlyIf(isImage(operands.input(0)) && isImage(operands.input(1)) &&
                              operands.input(0).shape.back() != operands.input(1).shape.back(),
                          "has groups, which its kernel ignores; split the channels, and give each group a "
                          "convolution of its own");
        case DEPTHWISE_CONV_2D:
            return onlyIf(isHybrid(operands) && isImage(operands.input(0)) && operands.input(0).shape.front() > 1,
                          "has hybrid weights and a batch, but its kernel has room for one sample; use a batch of 1");
        case FULLY_CONNECTED: {
            const Tensor& weights = operands.input(1);
            const std::vector<float>& scales = weights.quantization.scales;
            return onlyIf(bitsOf(weights.type) == 8 && std::ranges::adjacent_find(scales, std::not_equal_to()) != scales.end(),
                          "has a scale for each channel, and its kernel uses the first for all; quantise its "
                          "weights with one scale");
        }
        case ARG_MAX: case ARG_MIN:
            return onlyIf(inputHasType(operands, 0, ElementType::Int8),
                          "reads int8, which its kernel compares as uint8; put a DEQUANTIZE before it");
        case EQUAL: case NOT_EQUAL: case GREATER: case GREATER_EQUAL: case LESS: case LESS_EQUAL: case MAXIMUM:
        case MINIMUM: case SLICE: return onlyIf(operands.output().rank() > loopedRank, beyondLoops);
        case ATTENTION:
            return onlyIf(isImage(operands.input(attention::keyCache)) &&
                              operands.input(attention::keyCache).shape[1] % attention::rowsAtOnce != 0,
                          "has a cache whose length is no multiple of 32, so its kernel reads past the end; "
                          "use a multiple");
        case SELECT_V2: return onlyIf(broadcastsBeyond(operands, loopedRank), beyondLoops);
        case L2_NORMALIZATION: return onlyIf(options.activation != Activation::None, droppedActivation);
        case STRIDED_SLICE:
            return onlyIf(options.ellipsisMask != 0 || options.newAxisMask != 0 ||
                              operands.input(1).elements() < operands.input(0).rank(),
                          "has an ellipsis, a new axis or fewer ranges than dimensions, which its kernel "
                          "ignores; write a range for every dimension, and reshape afterwards");
        default: return std::nullopt;
    }
    // clang-format on
}

Refusal doubtfulResultOf(const Operands& operands) {
    if (operands.op->code == ROPE) {
        const Tensor& sines = operands.input(1);
        return onlyIf(
            sines.rank() > 0 && sines.elements() > sines.shape.back(),
            "has tables of several rows, and its kernel turns every token by the first; give it one token");
    }
    if (operands.op->code == CONCATENATION) {
        return onlyIf(operands.options().activation != Activation::None, droppedActivation);
    }
    return onlyIf(operands.op->code == FLOOR_DIV && broadcastsBeyond(operands, loopedRank), beyondLoops);
}

}  // namespace arenascope::onert
