// The convolutions that CMSIS-NN gets wrong.

#include <cmath>

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"

namespace arenascope::tflm::cmsis_nn {
namespace {

/// For the windows in the right padding, the kernel always copies one input value less than a window has, and
/// then its own idea of the padding. That is right if the first of those windows overhangs by just one value.
bool copiesRightEdge(const WindowAxis& axis, const RowParts& row) {
    const std::int64_t firstOverhang = row.paddingAfter - (row.rightWindows - 1) * axis.stride;
    const std::int64_t copiedPadding =
        row.paddingAfter > row.paddingBefore ? row.rightWindows : row.paddingBefore;
    return row.rightWindows == 0 || (firstOverhang == 1 && copiedPadding >= row.paddingAfter);
}

void checkRowKernel(Preparation& kernel, const Convolution& shape) {
    constexpr std::string_view cure =
        "pad or crop its input so that the last window ends on the last value, and use VALID padding";
    const std::int64_t overhang = shape.columns.overhang();
    const RowParts row(shape.columns);
    const bool hasInt4Weights = hasType(kernel.in(1), ElementType::Int4);
    if (overhang < -1 || (hasInt4Weights && !row.fitsOutput)) {
        kernel.refuse(
            fmt::format("is a convolution of one row whose windows do not fit it, on which Helium's kernel "
                        "fails in Invoke; {}, {}",
                        cure, otherKernels(kernel)));
    } else if (hasInt4Weights ? overhang > 0 && shape.inputChannels % 2 != 0
                              : overhang < 0 || (row.fitsOutput && !copiesRightEdge(shape.columns, row))) {
        reportWrongResults(kernel,
                           "is a strided convolution of one row, whose end Helium's kernel gets wrong", cure);
    }
}

/// Whether the output's type cannot hold any value that the fused activation would cut off.
bool rangeClampsAlike(const Tensor* output, Activation activation) {
    if (!hasType(output, ElementType::Int8) || scalesOf(output) == 0) {
        return false;
    }
    const auto scale = static_cast<double>(output->quantization.scales.front());
    const auto zeroPoint = static_cast<double>(output->quantization.zeroPoints.front());
    const auto covers = [&](double lowest, double highest) {
        return zeroPoint + std::round(lowest / scale) <= INT8_MIN &&
               zeroPoint + std::round(highest / scale) >= INT8_MAX;
    };
    return activation == Activation::Relu    ? covers(0, HUGE_VAL)
           : activation == Activation::Relu6 ? covers(0, 6)
                                             : covers(-1, 1);
}

/// The kernel writes `stride` rows for each input row that starts below the top padding, and at the end those
/// of the filter's remaining rows that belong to the output. It never asks whether the output is full.
std::int64_t rowsWritten(const WindowAxis& rows, std::int64_t padding) {
    const std::int64_t end = rows.input * rows.stride;
    const std::int64_t last = std::min(end + rows.filter - rows.stride, padding + rows.output);
    return end - padding + std::max<std::int64_t>(last - end, 0);
}

void checkRingOfSums(Preparation& kernel, const Convolution& shape) {
    // The padding is that of the convolution which this one transposes.
    const auto paddingOf = [](WindowAxis axis) {
        std::swap(axis.input, axis.output);
        return axis.paddingBefore();
    };
    const std::int64_t top = paddingOf(shape.rows);
    constexpr std::string_view cropAfterwards =
        "use VALID padding with a filter no smaller than the stride, and crop the result";
    if (top % shape.rows.stride != 0 || top > shape.rows.input * shape.rows.stride) {
        reportWrongResults(
            kernel,
            fmt::format(
                "has a top padding of {} with a stride of {}, for which CMSIS-NN's kernel puts its rows in "
                "the wrong places",
                top, shape.rows.stride),
            cropAfterwards);
    } else if (rowsWritten(shape.rows, top) != shape.rows.output ||
               paddingOf(shape.columns) + shape.columns.output > widthOfSums(shape, shape.columns.stride)) {
        reportWrongResults(kernel, "has an output of another size than the one that CMSIS-NN's kernel writes",
                           cropAfterwards);
    } else if (rowsOfSums(shape, shape.columns.stride) >
               alignUp(rowsOfSums(shape, shape.rows.stride), 16_B)) {
        reportWrongResults(
            kernel,
            "has a filter narrower than its stride, for which CMSIS-NN's kernel writes past its scratch",
            "widen the filter with zeros");
    }
}

}  // namespace

void checkLength(Preparation& kernel, const Convolution& shape, std::int64_t longest) {
    if (std::max(shape.rows.input, shape.columns.input) > longest) {
        reportWrongResults(
            kernel,
            fmt::format("has more than {} rows or columns, which CMSIS-NN's kernel counts in 16 bits",
                        groupedDigits(longest)),
            "split its input");
    }
}

bool hasClampingActivation(const Preparation& kernel) {
    const Activation activation = kernel.options().activation;
    return isQuantizedType(kernel.out()) && activation != Activation::None &&
           !rangeClampsAlike(kernel.out(), activation);
}

void checkConvolution(Preparation& kernel) {
    const Convolution shape(kernel);
    if (!isQuantizedType(shape.input)) {
        return;
    }
    const bool isInt8 = hasType(shape.input, ElementType::Int8);
    if (isGrouped(kernel, shape) && (!isInt8 || hasType(kernel.in(1), ElementType::Int4))) {
        reportWrongResults(kernel, "has groups, which CMSIS-NN's kernels for int16 and int4 pass over",
                           "quantise it to int8");
    } else if (isGrouped(kernel, shape) && kernel.in(2) == nullptr) {
        reportWrongResults(kernel,
                           "has groups and no bias, so that CMSIS-NN's kernel reads one from low memory",
                           "give it a bias of zeros");
    }
    if (takesRowKernel(kernel, shape)) {
        checkRowKernel(kernel, shape);
    }
    const bool isCountedIn32Bits = isPointwise(kernel, shape) || (takesRowKernel(kernel, shape) &&
                                                                  hasType(kernel.in(1), ElementType::Int8));
    if (isInt8 && !isCountedIn32Bits) {
        checkLength(kernel, shape, UINT16_MAX);
    }
}

void checkDepthwise(Preparation& kernel) {
    const Convolution shape(kernel);
    if (!isQuantizedType(shape.input)) {
        return;
    }
    const bool hasInt4Weights = hasType(kernel.in(1), ElementType::Int4);
    const bool isPlain = isPlainDepthwise(shape);
    if (hasInt4Weights &&
        (isPlain ? hasHelium(kernel) && shape.inputChannels > 1 : shape.inputChannels % 2 != 0)) {
        reportWrongResults(kernel, "has int4 weights, which CMSIS-NN's kernel for this shape unpacks wrongly",
                           "quantise its weights to int8");
    }
    const bool isInt8 = hasType(shape.input, ElementType::Int8) && !hasInt4Weights;
    if (isInt8 && hasHelium(kernel) && shape.inputChannels == 1 && shape.outputChannels > 1) {
        checkConvolution(kernel);  // Helium runs it as an ordinary one.
    } else if (!(isInt8 && isPlain && (hasHelium(kernel) || shape.hasFilter(3)))) {
        checkLength(kernel, shape, INT16_MAX);
    }
}

void checkTransposeConv(Preparation& kernel) {
    const Tensor* input = kernel.in(slots::transposeConvInput);
    if (hasType(input, ElementType::Int16) && kernel.in(slots::transposeConvBias) == nullptr) {
        kernel.refuse(fmt::format(
            "has int16 input and no bias, on which CMSIS-NN's kernel crashes; give it a bias of zeros, {}",
            otherKernels(kernel)));
    }
    if (hasClampingActivation(kernel)) {
        reportWrongResults(kernel, "has a fused activation, which CMSIS-NN's kernel leaves out",
                           "make that an operator of its own");
    }
    if (const Convolution shape(kernel); hasType(input, ElementType::Int8) && !runsReversed(shape)) {
        checkRingOfSums(kernel, shape);
    }
}

}  // namespace arenascope::tflm::cmsis_nn
