// What CMSIS-NN's kernels refuse or get wrong, beyond what the reference kernels do.

#include "core/base/text.h"
#include "core/ir/operators/shape_math.h"
#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::cmsis_nn {
namespace {

using enum OpCode;

void checkDense(Preparation& kernel) {
    if (hasType(kernel.in(0), ElementType::Int16) && scalesOf(kernel.in(1)) > 1) {
        kernel.refuse(
            fmt::format("has int16 input and per-channel weights, which CMSIS-NN's kernel lacks; "
                        "convert with one scale for each dense layer, {}",
                        otherKernels(kernel)));
    }
    if (hasType(kernel.in(0), ElementType::Int16) && hasType(kernel.in(2), ElementType::Int32)) {
        reportWrongResults(kernel, "has an int32 bias, which CMSIS-NN's int16 kernel reads as int64",
                           "convert with int64 biases");
    }
    if (rankOf(kernel.out()) < 2 || rankOf(kernel.out()) > 4) {
        kernel.reportFault(Outcome::FailedAssertion,
                           "has an output with fewer than 2 or more than 4 dimensions");
    }
    // The kernel asserts that its request's index is at least 4, where it means the request's size.
    if (isPointwiseDense(kernel) && scalesOf(kernel.in(1)) <= 1 && kernel.earlierRequests < 4) {
        kernel.reportFault(
            Outcome::FailedAssertion,
            "runs as a 1 × 1 convolution and makes one of the model's first four scratch requests");
    }
}

void requireConstant(Preparation& kernel, std::span<const std::size_t> inputs) {
    if (!std::ranges::all_of(inputs, [&](std::size_t slot) { return isConstantThere(kernel.in(slot)); })) {
        kernel.refuse(
            fmt::format("has weights that are not constant, and CMSIS-NN's kernel sums them up in advance; "
                        "store them as uncompressed constants in the model, {}",
                        otherKernels(kernel)));
    }
}

void checkRank(Preparation& kernel, Outcome outcome) {
    if (std::max({rankOf(kernel.in(0)), rankOf(kernel.in(1)), rankOf(kernel.out())}) > 4) {
        kernel.reportFault(outcome,
                           fmt::format("has more than 4 dimensions, which CMSIS-NN's kernel cannot take; "
                                       "reshape to 4 dimensions, {}",
                                       otherKernels(kernel)));
    }
}

/// The kernel loses its place in an input that has one value for each row.
void checkExtremeOfRows(Preparation& kernel) {
    for (const std::size_t slot : {0, 1}) {
        const Tensor* input = kernel.in(slot);
        if (dimensionOf(input, -3) > 1 && dimensionOf(input, -2) == 1 && dimensionOf(input, -1) == 1 &&
            dimensionOf(kernel.in(1 - slot), -2) > 1) {
            reportWrongResults(
                kernel,
                "broadcasts an input along its last two dimensions only, which CMSIS-NN's kernel gets wrong",
                "put a BROADCAST_TO before it");
        }
    }
}

/// A matrix, and with Helium a tensor whose first two axes stay, get their last two axes swapped unasked.
void checkSwappedAxes(Preparation& kernel) {
    if (kernel.in(1) == nullptr || !hasValues(*kernel.in(1))) {
        return;
    }
    const Integers order = integerValues(*kernel.in(1));
    const bool swaps =
        order.size() == 2 || (hasHelium(kernel) && order.size() == 4 && order[0] == 0 && order[1] == 1);
    const std::int64_t rows = dimensionOf(kernel.in(0), -2);
    const std::int64_t columns = dimensionOf(kernel.in(0), -1);
    // Helium gathers from up to eight rows at once.
    const std::int64_t furthest = hasHelium(kernel) ? (std::min<std::int64_t>(rows, 8) - 1) * columns : 0;
    if (swaps && std::ranges::is_sorted(order) && rows > 1 && columns > 1) {
        reportWrongResults(kernel, "moves no axis, but CMSIS-NN's kernel swaps the last two", "remove it");
    } else if (swaps && std::max({rows, columns, furthest}) > UINT16_MAX) {
        reportWrongResults(kernel, "has rows too long for the 16-bit offsets of CMSIS-NN's kernel",
                           "split its input");
    }
}

void checkSvdf(Preparation& kernel) {
    if (hasHelium(kernel)) {
        requireConstant(kernel, {{1}});
    }
    if (hasType(kernel.in(slots::svdfState), ElementType::Int8)) {
        reportWrongResults(
            kernel,
            "has an int8 state, in which CMSIS-NN's kernel lets a value that is too large wrap around",
            "quantise its state and time weights to int16");
    }
}

void checkSoftmax(Preparation& kernel) {
    if (hasType(kernel.in(0), ElementType::Int16) && dimensionOf(kernel.in(0), -1) == 1) {
        reportWrongResults(kernel,
                           "has rows of one int16 value, for which CMSIS-NN's kernel gives -1 and not 1",
                           "remove it");
    }
}

}  // namespace

void reportWrongResults(Preparation& kernel, std::string_view cause, std::string_view cure) {
    kernel.reportFault(Outcome::WrongResults, fmt::format("{}; {}, {}", cause, cure, otherKernels(kernel)));
}

void check(Preparation& kernel) {
    reference::check(kernel);
    const bool int8 = hasType(kernel.in(0), ElementType::Int8);
    switch (kernel.code()) {
        case ADD: return reference::requireZeroPointsOfZero(kernel);
        case CONV_2D: reference::requireZeroPointsOfZero(kernel); return checkConvolution(kernel);
        case DEPTHWISE_CONV_2D: reference::requireZeroPointsOfZero(kernel); return checkDepthwise(kernel);
        case FULLY_CONNECTED: reference::requireZeroPointsOfZero(kernel); return checkDense(kernel);
        case TRANSPOSE_CONV: return checkTransposeConv(kernel);
        case SOFTMAX: return checkSoftmax(kernel);
        case BATCH_MATMUL: return checkRank(kernel, Outcome::Refused);
        case MAXIMUM:
        case MINIMUM: checkRank(kernel, Outcome::Refused); return int8 ? checkExtremeOfRows(kernel) : void();
        case TRANSPOSE:
            if (int8) {
                checkRank(kernel, Outcome::WrongResults);
                checkSwappedAxes(kernel);
            }
            return;
        case PAD:
        case PADV2: return int8 ? checkRank(kernel, Outcome::WrongResults) : void();
        case SVDF: return int8 ? checkSvdf(kernel) : void();
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            requireConstant(kernel, slots::lstmWeights);
            return requireConstant(kernel, slots::lstmBiases);
        default: return;
    }
}

}  // namespace arenascope::tflm::cmsis_nn
