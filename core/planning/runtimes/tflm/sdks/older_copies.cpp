// What upstream has changed or mended since the SDKs copied it. Zephyr and the Pico bring CMSIS-NN 7.0.0,
// which otherwise has the sizes and the faults of upstream's.

#include <set>

#include "core/ir/operators/shape_math.h"
#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"
#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm {
namespace {

using enum OpCode;

bool runsInCmsisNn(const Preparation& kernel) {
    return libraryOf(kernel.code(), kernel.device) == KernelLibrary::CmsisNn;
}

bool isGroupedInt8Convolution(const Preparation& kernel) {
    return kernel.code() == CONV_2D && hasType(kernel.in(0), ElementType::Int8) && runsInCmsisNn(kernel) &&
           cmsis_nn::isGrouped(kernel, Convolution(kernel));
}

/// CMSIS-NN sizes the scratch as if it had no groups, and then runs the general kernel.
bool isSizedAsPointwise(const Convolution& shape) {
    return shape.hasFilter(1) && !shape.isDilated();
}

void checkScratchOfGroups(Preparation& kernel) {
    const Convolution shape(kernel);
    const bool isSizedAsRow = cmsis_nn::hasHelium(kernel) && cmsis_nn::isOneRow(shape) &&
                              shape.columns.stride * shape.inputChannels % 4 == 0 &&
                              cmsis_nn::RowParts(shape.columns).fitsOutput;
    if (isSizedAsPointwise(shape) || isSizedAsRow) {
        reportSdkFault(kernel, "has groups and a filter of one row", "gives too little scratch",
                       "split it into a convolution for each group");
    }
}

/// The kernel joins the left input's last batch dimension to its rows, where the right input has only one
/// matrix for them. It takes the wrong dimension for the rows if the left input's shape is transposed by
/// then.
void checkJoinedBatches(Preparation& kernel) {
    const bool isTransposed =
        runsInCmsisNn(kernel) ? hasType(kernel.in(0), ElementType::Float32) : kernel.options().transposeLeft;
    if (isTransposed && rankOf(kernel.in(1)) > 2 && dimensionOf(kernel.in(1), -3) == 1 &&
        dimensionOf(kernel.in(0), -3) > 1) {
        reportSdkFault(kernel, "has one right matrix for several left ones", "multiplies wrongly",
                       "reshape the right input to 2 dimensions");
    }
}

void checkOlderCmsisNn(Preparation& kernel) {
    const bool int8 = hasType(kernel.in(0), ElementType::Int8);
    const bool hasBatch = dimensionOf(kernel.in(0), 0) > 1;
    const auto isVector = [](const Tensor* tensor) { return rankOf(tensor) == 1 && elementsOf(tensor) > 1; };
    if (isOneOf(kernel.code(), {AVERAGE_POOL_2D, MAX_POOL_2D}) && isQuantizedType(kernel.in(0)) && hasBatch) {
        reportSdkFault(kernel, "has a batch", "pools only the first sample of", "convert with a batch of 1");
    } else if (kernel.code() == DEPTHWISE_CONV_2D && int8 && hasBatch) {
        kernel.reportFault(Outcome::FailedAssertion, "has a batch of more than 1");
    } else if (isOneOf(kernel.code(), {MAXIMUM, MINIMUM}) && int8 &&
               std::ranges::any_of(kernel.operands.inputs, isVector)) {
        reportSdkFault(kernel, "has an input of one dimension", "takes for a single value",
                       "reshape that input to 2 dimensions");
    } else if (isOneOf(kernel.code(), {PAD, PADV2}) && int8 && rankOf(kernel.in(0)) < 4) {
        reportSdkFault(kernel, "has fewer than 4 dimensions", "pads wrongly with CMSIS-NN",
                       "reshape to 4 dimensions, or build with the reference kernels");
    } else if (isGroupedInt8Convolution(kernel)) {
        checkScratchOfGroups(kernel);
    }
}

std::int64_t reducedAxesOf(const Preparation& kernel) {
    if (kernel.in(1) == nullptr || !hasValues(*kernel.in(1))) {
        return elementsOf(kernel.in(1));
    }
    std::set<std::int64_t> axes;
    for (const std::int64_t axis : integerValues(*kernel.in(1))) {
        axes.insert(axis < 0 ? axis + rankOf(kernel.in(0)) : axis);
    }
    return std::ssize(axes);
}

void checkOlderDense(Preparation& kernel) {
    if (hasType(kernel.in(0), ElementType::Int16) && scalesOf(kernel.in(1)) > 1) {
        refuseInSdk(kernel, "has int16 input and per-channel weights", "lacks",
                    "convert with one scale for each dense layer");
    }
    if (hasType(kernel.in(0), ElementType::Int16) && hasType(kernel.in(2), ElementType::Int32)) {
        reportSdkFault(kernel, "has int16 input and an int32 bias", "reads as int64",
                       "convert with int64 biases");
    }
    if (runsInCmsisNn(kernel) && cmsis_nn::hasHelium(kernel) && cmsis_nn::isInt8Dense(kernel) &&
        !cmsis_nn::isPointwiseDense(kernel) && isConstantThere(kernel.in(1)) && kernel.in(2) != nullptr &&
        !isConstantThere(kernel.in(2))) {
        reportSdkFault(kernel, "has a computed bias", "leaves out with Helium", "add it with an ADD");
    }
}

}  // namespace

void of_2025::prepare(Preparation& kernel, const KernelRules& library) {
    library.prepare(kernel);
    if (isGroupedInt8Convolution(kernel) && isSizedAsPointwise(Convolution(kernel))) {
        kernel.needs.scratch.clear();
    }
}

void of_2025::check(Preparation& kernel) {
    if (kernel.code() == BATCH_MATMUL) {
        checkJoinedBatches(kernel);
    } else if (runsInCmsisNn(kernel)) {
        checkOlderCmsisNn(kernel);
    }
}

void of_2024::prepare(Preparation& kernel, const KernelRules& library) {
    of_2025::prepare(kernel, library);
    if (isOneOf(kernel.code(), {MEAN, SUM})) {
        // Only the sums are scratch. The position in the input and the axes lie on the stack.
        kernel.needs.scratch.resize(isQuantizedType(kernel.in(0)) ? 1 : 0);
    }
}

void of_2024::check(Preparation& kernel) {
    if (kernel.code() == FULLY_CONNECTED) {
        checkOlderDense(kernel);
    } else if (isOneOf(kernel.code(), {MEAN, SUM}) &&
               (reducedAxesOf(kernel) > 2 || rankOf(kernel.in(0)) > 5)) {
        reportSdkFault(kernel, "reduces more than 2 axes or has more than 5 dimensions",
                       "writes past its arrays on the stack for",
                       "reshape its input, or reduce in two steps");
    } else if (kernel.code() == TRANSPOSE_CONV && cmsis_nn::hasClampingActivation(kernel)) {
        reportSdkFault(kernel, "has a fused activation", "leaves out", "make that an operator of its own");
    }
}

}  // namespace arenascope::tflm
