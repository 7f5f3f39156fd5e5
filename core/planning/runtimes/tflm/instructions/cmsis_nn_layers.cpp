// Which of CMSIS-NN's kernels an operator calls, and what TFLite Micro adds around the call.

#include "core/planning/instructions/cmsis_nn_instructions.h"
#include "core/planning/instructions/window_loops.h"
#include "core/planning/runtimes/tflm/instructions/families.h"
#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"

namespace arenascope::tflm {

namespace cmsis_nn {
namespace {

void tallyCalls(Tally& tally, CmsisKernel kernel, const WindowGeometry& geometry, std::int64_t calls = 1) {
    tally.addInstructions(calls * instructionsOf(kernel, geometry, tally.simd()));
}

WindowGeometry productGeometry(std::int64_t vectors, std::int64_t depth, std::int64_t channels) {
    return {
        .rows = {.input = vectors, .output = vectors}, .inputChannels = depth, .outputChannels = channels};
}

void tallyConvolution(Tally& tally, const Preparation& kernel) {
    const Convolution shape(kernel);
    WindowGeometry geometry = windowsOf(kernel);
    tally.add(1, {300, 323});
    if (const RowParts row(shape.columns); takesRowKernel(kernel, shape) && row.fitsOutput) {
        const std::int64_t middle = shape.columns.output - row.leftWindows - row.rightWindows;
        for (const std::int64_t windows : {row.leftWindows, middle, row.rightWindows}) {
            tallyCalls(
                tally, CmsisKernel::Pointwise,
                productGeometry(windows, shape.columns.filter * shape.inputChannels, shape.outputChannels),
                geometry.batches);
        }
        return;
    }
    geometry.inputChannels = std::max<std::int64_t>(dimensionOf(kernel.in(1), 3), 1);
    const std::int64_t groups = std::max<std::int64_t>(shape.inputChannels / geometry.inputChannels, 1);
    geometry.outputChannels /= groups;
    tallyCalls(tally, isPointwise(kernel, shape) ? CmsisKernel::Pointwise : CmsisKernel::Convolution,
               geometry, groups);
}

void tallyDepthwise(Tally& tally, const Preparation& kernel) {
    const Convolution shape(kernel);
    const WindowGeometry geometry = windowsOf(kernel);
    tally.add(1, {421, 508});
    if (hasHelium(kernel) && shape.inputChannels == 1 && shape.outputChannels > 1) {
        // It transposes the filter, and runs as an ordinary convolution.
        tally.add(elementsOf(kernel.in(1)), {0, 7.14});
        tallyCalls(tally, CmsisKernel::Convolution, geometry);
    } else if (!isPlainDepthwise(shape)) {
        tallyCalls(tally, CmsisKernel::DepthwisePlain, geometry);
    } else {
        const bool is3x3 = !hasHelium(kernel) && shape.hasFilter(3);
        tallyCalls(tally, is3x3 ? CmsisKernel::Depthwise3x3 : CmsisKernel::DepthwiseBuffered, geometry);
    }
}

void tallyTransposeConv(Tally& tally, const Preparation& kernel) {
    const Convolution shape(kernel);
    WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    tally.add(1, {3760, 1650});
    if (runsReversed(shape)) {
        // The convolution runs over the input with its gaps, and so over as many pixels as the output has.
        for (WindowAxis* axis : {&geometry.rows, &geometry.columns}) {
            *axis = {.input = axis->input + axis->filter - 1, .output = axis->input, .filter = axis->filter};
        }
        tallyCalls(tally, CmsisKernel::Convolution, geometry);
        return;
    }
    const std::int64_t sums = loops.pixels * loops.window * shape.outputChannels;
    tally.add(elementsOf(kernel.out()), {51.4, 19.2});
    tally.add(loops.pixels * shape.outputChannels * shape.rows.filter, {5.88, 15.6});
    tally.add(sums, {7.23, 18.5});
    if (!tally.hasHelium()) {  // There, all the channels that come this way fit into one vector.
        tally.add(sums * (shape.inputChannels / 4), {9.76, 0});
        tally.add(sums * (shape.inputChannels % 4), {4.75, 0});
    }
}

void tallyDense(Tally& tally, const Preparation& kernel) {
    tally.add(1, {290, 312});
    // A 1 × 1 convolution needs a scale for each channel.
    tally.add(isPointwiseDense(kernel) && scalesOf(kernel.in(1)) <= 1 ? dimensionOf(kernel.out(), -1) : 0,
              {0, 8.44});
    tally.add(!isPointwiseDense(kernel) && scalesOf(kernel.in(1)) > 1 ? elementsOf(kernel.out()) : 0,
              {5.85, 2.81});
    tallyCalls(tally, isPointwiseDense(kernel) ? CmsisKernel::Pointwise : CmsisKernel::Dense,
               productGeometry(elementsBefore(kernel.out(), -1), dimensionOf(kernel.in(1), -1),
                               dimensionOf(kernel.out(), -1)));
}

void tallyAveragePool(Tally& tally, const Preparation& kernel) {
    const WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    const std::int64_t rounds =
        tally.hasHelium() ? vectorsOf(geometry.outputChannels, 16) : geometry.outputChannels;
    tally.add(1, {397, 415});
    tally.add(loops.pixels, {51, 35.6});
    tally.add(loops.pixels * rounds, {13.1, 177});
    tally.add(loops.rowsInside * (tally.hasHelium() ? rounds : 1), {23.4, 18.5});
    tally.add(loops.inside, {10.2, 0.23});
    tally.add(loops.inside * rounds, {5.96, 20.7});
}

void tallySoftmax(Tally& tally, const Preparation& kernel) {
    const std::int64_t vectors = elementsBefore(kernel.in(), -1);
    const std::int64_t depth = dimensionOf(kernel.in(), -1);
    tally.add(1, {185, 186});
    tally.add(vectors, {102, 112});
    tally.add(vectors * (depth / 4), {2080, 2230});
    tally.add(vectors * (depth % 4), {520, 558});
}

/// It copies whole rows, unless the channels are padded too.
void tallyPad(Tally& tally, const Preparation& kernel) {
    const bool padsChannels = dimensionOf(kernel.in(), -1) != dimensionOf(kernel.out(), -1);
    const std::int64_t blocks = elementsBefore(kernel.in(), padsChannels ? -1 : -2);
    tally.add(1, {432, 368});
    tally.add(blocks, {84.3, 32.2});
    tally.add(vectorsOf(elementsOf(kernel.in()), 16), {8.92, 3.04});
    tally.add(vectorsOf(std::max<std::int64_t>(elementsOf(kernel.out()) - elementsOf(kernel.in()), 0), 16),
              {7.55, 1.92});
}

/// Helium has a faster loop for swapping the last two dimensions.
void tallyTranspose(Tally& tally, const Preparation& kernel) {
    const std::vector<double> order = indexesIn(kernel.in(1));
    tally.add(1, {692, 707});
    if (tally.hasHelium() && (order.size() == 2 || (order.size() == 4 && order[0] == 0 && order[1] == 1))) {
        const std::int64_t vectors = elementsBefore(kernel.out(), -1);
        tally.add(vectors, {0, 20.3});
        tally.add(vectors * vectorsOf(dimensionOf(kernel.out(), -1), 8), {0, 8.78});
    } else {
        tally.add(elementsBefore(kernel.in(), -1), {14.2, 17});
        tally.add(elementsOf(kernel.in()), {4.99, 3.95});
    }
}

}  // namespace
}  // namespace cmsis_nn

bool tallyCmsisNn(Tally& tally, const Preparation& kernel) {
    using enum OpCode;
    switch (kernel.code()) {
        case CONV_2D: cmsis_nn::tallyConvolution(tally, kernel); break;
        case DEPTHWISE_CONV_2D: cmsis_nn::tallyDepthwise(tally, kernel); break;
        case TRANSPOSE_CONV: cmsis_nn::tallyTransposeConv(tally, kernel); break;
        case FULLY_CONNECTED: cmsis_nn::tallyDense(tally, kernel); break;
        case AVERAGE_POOL_2D: cmsis_nn::tallyAveragePool(tally, kernel); break;
        case MAX_POOL_2D:
            tally.add(1, {259, 279});
            cmsis_nn::tallyCalls(tally, CmsisKernel::MaxPool, windowsOf(kernel));
            break;
        case SOFTMAX: cmsis_nn::tallySoftmax(tally, kernel); break;
        case PAD:
        case PADV2: cmsis_nn::tallyPad(tally, kernel); break;
        case TRANSPOSE: cmsis_nn::tallyTranspose(tally, kernel); break;
        case ADD:
        case MUL:
            if (broadcasts(kernel)) {
                return false;
            }
            tally.add(1, {635, 666});
            cmsis_nn::tallyCalls(tally, kernel.code() == ADD ? CmsisKernel::Add : CmsisKernel::Multiply,
                                 {.outputChannels = elementsOf(kernel.out())});
            break;
        default: return false;
    }
    return true;
}

}  // namespace arenascope::tflm
