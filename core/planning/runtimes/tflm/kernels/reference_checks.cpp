// The ranks, constants and options that the reference kernels insist on.

#include "core/base/text.h"
#include "core/ir/operators/shape_math.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::reference {
namespace {

using enum OpCode;

void checkRanks(Preparation& kernel) {
    const OpCode code = kernel.code();
    const std::int64_t rank = std::max(rankOf(kernel.in(0)), rankOf(kernel.out()));
    const bool floatPrelu = code == PRELU && hasType(kernel.in(0), ElementType::Float32);
    if (const std::int64_t highest = floatPrelu ? 4 : highestRankOf(code); rank > highest) {
        kernel.refuse(fmt::format("has {} dimensions, but its kernel takes {} at most; reshape to fewer",
                                  rank, highest));
    }
    if ((code == BATCH_TO_SPACE_ND || code == SPACE_TO_BATCH_ND) && rankOf(kernel.in(0)) < 3) {
        kernel.refuse("has fewer than 3 dimensions, which its kernel lacks; add a dimension of 1");
    }
    if (code == FILL && rankOf(kernel.in(1)) != 0) {
        kernel.refuse("has a value that is not a scalar; give the value the shape []");
    }
}

/// The inputs that decide the output's shape, which TFLite Micro must know before the run.
std::vector<std::size_t> constantSlotsOf(OpCode code) {
    // clang-format off
    switch (code) {
        case FILL: case SPLIT: return {0};
        case BROADCAST_TO: case EXPAND_DIMS: case PAD: case PADV2: case RESIZE_BILINEAR:
        case RESIZE_NEAREST_NEIGHBOR: case TRANSPOSE: return {1};
        case SPLIT_V: return {2};
        case STRIDED_SLICE: return {1, 2, 3};
        default: return {};
    }
    // clang-format on
}

void checkConstants(Preparation& kernel) {
    for (const std::size_t slot : constantSlotsOf(kernel.code())) {
        if (kernel.in(slot) != nullptr && !kernel.in(slot)->isConstant()) {
            kernel.refuse(
                fmt::format("has a computed input {}, but its kernel needs a constant; convert with "
                            "fixed input shapes and a fixed batch, so that the converter folds it",
                            slot));
        }
    }
}

void checkLstm(Preparation& kernel) {
    const auto isPresent = [&](std::size_t slot) { return kernel.in(slot) != nullptr; };
    // Peepholes, the projection and layer normalisation.
    constexpr std::array<std::size_t, 9> extras{9, 10, 11, 16, 17, 20, 21, 22, 23};
    constexpr std::size_t inputCount = 24;
    if (std::ranges::any_of(extras, isPresent) || !std::ranges::all_of(slots::lstmWeights, isPresent)) {
        kernel.refuse(
            "has peepholes, a projection, layer normalisation or no input gate, and its kernel knows "
            "only the plain LSTM; use Keras's LSTM layer");
    }
    if (kernel.operands.inputs.size() != inputCount) {
        kernel.refuse("does not have the 24 inputs that its kernel expects; convert with a newer converter");
    }
    for (const std::size_t slot : {slots::lstmHiddenState, slots::lstmCellState}) {
        if (!isPresent(slot) || !kernel.in(slot)->variable) {
            kernel.refuse("has a state that is not a variable tensor; convert with a fixed batch");
        }
    }
}

void checkReversedAxes(Preparation& kernel) {
    if (kernel.in(1) == nullptr || !hasValues(*kernel.in(1))) {
        return;
    }
    Integers axes = integerValues(*kernel.in(1));
    for (std::int64_t& axis : axes) {
        axis += axis < 0 ? rankOf(kernel.in(0)) : 0;
    }
    std::ranges::sort(axes);
    if (std::ranges::adjacent_find(axes, [](auto one, auto next) { return next - 1 != one; }) != axes.end()) {
        kernel.refuse("reverses axes that are not neighbours; reverse them one after another");
    }
}

void checkOptions(Preparation& kernel) {
    const OperatorOptions& options = kernel.options();
    const auto refuseIf = [&](bool condition, const char* text) {
        if (condition) {
            kernel.refuse(text);
        }
    };
    constexpr std::size_t mostConcatenated = 10;
    switch (kernel.code()) {
        case CONCATENATION:
            refuseIf(kernel.operands.inputs.size() > mostConcatenated,
                     "has more than the 10 inputs that its kernel takes; join them in two stages");
            [[fallthrough]];
        case L2_NORMALIZATION:
            return refuseIf(
                options.activation != Activation::None,
                "has a fused activation, which its kernel lacks; make that an operator of its own");
        case RESIZE_BILINEAR:
            return refuseIf(options.alignCorners && options.halfPixelCenters,
                            "has both align_corners and half_pixel_centers; choose one");
        case STRIDED_SLICE:
            return refuseIf(options.ellipsisMask != 0 || options.newAxisMask != 0 ||
                                elementsOf(kernel.in(1)) < rankOf(kernel.in(0)),
                            "has an ellipsis, a new axis or fewer ranges than dimensions, which its kernel "
                            "lacks; write a range for every dimension, and reshape afterwards");
        case GATHER_ND:
            return refuseIf(dimensionOf(kernel.in(1), -1) > 5,
                            "indexes more than the 5 dimensions that its kernel takes; reshape to fewer");
        case SVDF:
            return refuseIf(kernel.in(slots::svdfState) == nullptr || !kernel.in(slots::svdfState)->variable,
                            "has a state that is not a variable tensor; convert with a fixed batch");
        case DEPTHWISE_CONV_2D:
            return refuseIf(kernel.operands.inputs.size() > 2 && kernel.in(2) == nullptr,
                            "marks its bias as absent, on which its kernel crashes; give it a bias of zeros");
        case REVERSE_V2: return checkReversedAxes(kernel);
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return checkLstm(kernel);
        default: return;
    }
}

/// What the kernels pass over without a word.
void checkIgnored(Preparation& kernel) {
    const OperatorOptions& options = kernel.options();
    const bool hasOwnActivations = kernel.code() == SVDF || kernel.code() == UNIDIRECTIONAL_SEQUENCE_LSTM;
    if (!hasOwnActivations &&
        (options.activation == Activation::Tanh || options.activation == Activation::SignBit)) {
        kernel.reportFault(
            Outcome::WrongResults,
            "has a fused activation that is not a clamp, which its kernel leaves out; make that an "
            "operator of its own");
    }
    if (std::ranges::any_of(kernel.operands.inputs, [](const Tensor* input) {
            return isConstantThere(input) && input->encoded && !input->lookupTable;
        })) {
        kernel.reportFault(
            Outcome::WrongResults,
            "has sparse or block-quantised weights, which its kernel reads as plain ones; convert "
            "without that encoding");
    }
    if (kernel.code() == FULLY_CONNECTED && options.weightsFormat != 0) {
        kernel.reportFault(
            Outcome::WrongResults,
            "has shuffled weights, which its kernel reads as plain ones; convert without shuffling");
    }
}

}  // namespace

std::int64_t highestRankOf(OpCode code) {
    // clang-format off
    switch (code) {
        case L2_NORMALIZATION: case STRIDED_SLICE: case BATCH_TO_SPACE_ND: case SPACE_TO_BATCH_ND: return 4;
        case BATCH_MATMUL: case BROADCAST_TO: case PAD: case PADV2: case SLICE: case TRANSPOSE: return 5;
        case ASSIGN_VARIABLE: case IF: case READ_VARIABLE: case RESHAPE: case SHAPE: case SQUEEZE: case WHILE:
        case PACK: case UNPACK: case SPLIT: case SPLIT_V: case ABS: case COS: case LOG: case LOGICAL_NOT:
        case RSQRT: case SIN: case SQRT: case SQUARE: case GATHER: case GATHER_ND: case MEAN: case SUM:
        case REDUCE_ALL: case REDUCE_MAX: case REDUCE_MIN: case MIRROR_PAD: return 8;
        default: return shapeCapacity;
    }
    // clang-format on
}

void check(Preparation& kernel) {
    checkTypes(kernel);
    checkConstants(kernel);
    checkRanks(kernel);
    checkOptions(kernel);
    checkQuantization(kernel);
    checkIgnored(kernel);
    // CMSIS-NN has its own depthwise kernels for integers, which do not assert this.
    if (kernel.code() == DEPTHWISE_CONV_2D && kernel.in(2) == nullptr &&
        (kernel.device.kernels != KernelLibrary::CmsisNn || !isQuantizedType(kernel.in(0)))) {
        kernel.reportFault(Outcome::FailedAssertion, "has no bias");
    }
    if (std::ranges::any_of(kernel.operands.outputs, [](const Tensor* output) {
            return output != nullptr && !output->dynamic && output->elements() == 0;
        })) {
        kernel.refuse("has an output with a dimension of zero; remove the empty tensor from the model");
    }
}

}  // namespace arenascope::tflm::reference
