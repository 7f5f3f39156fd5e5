#include "core/planning/instructions/window_loops.h"
#include "core/planning/runtimes/tflm/instructions/families.h"

namespace arenascope::tflm {

namespace {

void tallyConvolution(Tally& tally, const Preparation& kernel) {
    const WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.outputChannels;
    tally.add(1, {605, 631, 640, 643});
    tally.add(loops.pixels * channels, {81.4, 84.3, 49, 45.2});
    tally.add(loops.pixels * channels * geometry.rows.filter, {17.3, 14.9, 24.1, 21.5});
    tally.add(loops.outside * channels, {7.71, 7.27, 16.5, 15.3});
    tally.add(loops.inside * channels, {38.6, 41.6, 29.3, 33.4});
    tally.add(loops.inside * channels * dimensionOf(kernel.in(1), 3), {5.99, 4.99, 5.02, 4.02});
}

void tallyDepthwise(Tally& tally, const Preparation& kernel) {
    const WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.outputChannels;
    tally.add(1, {569, 578, 589, 587});
    tally.add(loops.pixels * geometry.inputChannels, {29.1, 32.4, 22.7, 22.2});
    tally.add(loops.pixels * channels, {85.1, 88.3, 36.7, 33.2});
    tally.add(loops.pixels * channels * geometry.rows.filter, {15.5, 14.5, 19.1, 18.1});
    tally.add(loops.outside * channels, {7.43, 7.45, 14.2, 14.2});
    tally.add(loops.inside * channels, {27.9, 29.8, 21.8, 21.7});
}

/// It scatters each element of the input over a window of the output.
void tallyTransposeConv(Tally& tally, const Preparation& kernel) {
    const WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.inputChannels;
    tally.add(1, {1180, 1210, 1250, 1340});
    tally.add(elementsOf(kernel.out()), {70.5, 72.9, 21, 20.3});
    tally.add(loops.pixels * channels * geometry.rows.filter, {29.9, 28.9, 42.4, 38.1});
    tally.add(loops.pixels * channels * loops.window, {15.3, 15.2, 18.3, 16});
    tally.add(loops.outside * channels * geometry.outputChannels, {10.2, 11.2, 13.2, 13.2});
    tally.add(loops.inside * channels * geometry.outputChannels, {44.1, 44.1, 21.9, 20.9});
}

void tallyDense(Tally& tally, const Preparation& kernel) {
    tally.add(1, {462, 474, 455, 449});
    tally.add(elementsOf(kernel.out()), {58.6, 62.7, 21.3, 25.4});
    tally.add(elementsOf(kernel.out()) * dimensionOf(kernel.in(1), -1), {6.51, 5.5, 5, 4});
}

void tallyPool(Tally& tally, const Preparation& kernel) {
    const WindowGeometry geometry = windowsOf(kernel);
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.outputChannels;
    tally.add(1, {279, 291, 317, 330});
    tally.add(loops.pixels, {20.3, 21.7, 40.9, 42.7});
    if (kernel.code() == OpCode::MAX_POOL_2D) {
        tally.add(loops.pixels * channels, {53.2, 53.3, 20.6, 19.6});
        tally.add(loops.rowsInside * channels, {13.1, 14.1, 8.53, 8.57});
        tally.add(loops.inside * channels, {7.98, 5.98, 9.05, 8.05});
    } else {
        tally.add(loops.pixels * channels, {50, 49.8, 24.6, 23.7});
        tally.add(loops.rowsInside * channels, {9.12, 10.1, 8.1, 9.04});
        tally.add(loops.inside * channels, {6, 3.99, 6.98, 4.99});
    }
}

void tallySoftmax(Tally& tally, const Preparation& kernel) {
    tally.add(1, {281, 289, 243, 246});
    tally.add(elementsBefore(kernel.in(), -1), {170, 185, 0, 30.5});
    tally.add(elementsOf(kernel.in()), {449, 464, 92.9, 53});
}

/// For each element it looks up every dimension among the axes, except in the mean of a float image.
void tallyReduction(Tally& tally, const Preparation& kernel) {
    const std::int64_t elements = elementsOf(kernel.in());
    const std::int64_t rank = rankOf(kernel.in());
    const std::vector<double> axes = indexesIn(kernel.in(1));
    tally.add(1, {689, 667, 448, 427});
    tally.add(elementsOf(kernel.out()), {0, 0, 9.45, 9.94});
    tally.add(kernel.code() != OpCode::REDUCE_MAX ? elementsOf(kernel.out()) : 0, {49.9, 59.3, 0, 0});
    if (kernel.code() == OpCode::MEAN && hasType(kernel.in(), ElementType::Float32) && rank == 4 &&
        kernel.options().keepDims && std::ranges::is_permutation(axes, std::array{1.0, 2.0})) {
        tally.add(elements, {0, 0, 8.35, 5.95});
        return;
    }
    tally.add(elements, {20.1, 30.3, 30.3, 36.6});
    tally.add(elements * rank, {22.9, 21.2, 19.8, 18.6});
    tally.add(elements * rank * std::min(elementsOf(kernel.in(1)), rank), {2.29, 1.73, 3.74, 2.81});
}

void tallyBilinear(Tally& tally, const Preparation& kernel) {
    tally.add(1, {637, 632, 566, 513});
    tally.add(elementsBefore(kernel.out(), -1), {73.5, 68.4, 102, 58.8});
    tally.add(elementsOf(kernel.out()), {63.9, 62.5, 16.1, 16.1});
}

}  // namespace

bool tallyLayer(Tally& tally, const Preparation& kernel) {
    using enum OpCode;
    switch (kernel.code()) {
        case CONV_2D: tallyConvolution(tally, kernel); break;
        case DEPTHWISE_CONV_2D: tallyDepthwise(tally, kernel); break;
        case TRANSPOSE_CONV: tallyTransposeConv(tally, kernel); break;
        case FULLY_CONNECTED: tallyDense(tally, kernel); break;
        case AVERAGE_POOL_2D:
        case MAX_POOL_2D: tallyPool(tally, kernel); break;
        case SOFTMAX: tallySoftmax(tally, kernel); break;
        case MEAN:
        case SUM:
        case REDUCE_MAX: tallyReduction(tally, kernel); break;
        case RESIZE_BILINEAR: tallyBilinear(tally, kernel); break;
        default: return false;
    }
    return true;
}

}  // namespace arenascope::tflm
