// Each term is a loop of a kernel: how often it goes round, and the instructions of one round. Those are
// fitted to an emulator's counts, as docs/performance.md describes.

#include "core/planning/instructions/cmsis_nn_instructions.h"

#include <cmath>

#include "core/planning/instructions/window_loops.h"

namespace arenascope {

namespace {

/// The instructions of a piece of code, by the extension that it is built for.
struct PerSimd {
    double none;
    double dsp;
    double helium = 0;  ///< Left out where Helium takes other code.
};

/// Adds up the instructions of a kernel's loops.
class CmsisTally {
public:
    explicit CmsisTally(Simd simd) : simd_(simd) {}

    void add(std::int64_t times, double each) { sum_ += static_cast<double>(times) * each; }
    void add(std::int64_t times, PerSimd each) {
        add(times, hasHelium() ? each.helium : hasDsp() ? each.dsp : each.none);
    }

    [[nodiscard]] bool hasHelium() const { return simd_ == Simd::Helium; }
    [[nodiscard]] bool hasDsp() const { return simd_ == Simd::Dsp; }
    [[nodiscard]] std::int64_t total() const { return std::llround(sum_); }

private:
    Simd simd_;
    double sum_ = 0;
};

/// A product of `pixels` vectors of `depth` elements with the weights of `channels` outputs.
struct Product {
    std::int64_t pixels;
    std::int64_t channels;
    std::int64_t depth;
};

/// arm_nn_mat_mult_nt_t_s8 on Helium takes four pixels at a time, and the rest one by one.
void addHeliumProducts(CmsisTally& tally, std::int64_t calls, Product product) {
    const auto [pixels, channels, depth] = product;
    const std::int64_t fours = calls * (pixels / 4);
    const std::int64_t singles = calls * (pixels % 4);
    tally.add(calls, 92);
    tally.add(fours, 48.3);
    tally.add(fours * channels, 56);
    tally.add(fours * channels * vectorsOf(depth, 16), 11);
    tally.add(singles, 20.6);
    tally.add(singles * channels, 26.9);
    tally.add(singles * channels * vectorsOf(depth, 16), 5);
    tally.add(singles * (channels % 4), 33.4);
}

/// arm_nn_mat_mult_nt_t_s8 elsewhere takes two channels of two pixels, after summing those channels' weights.
void addScalarProducts(CmsisTally& tally, std::int64_t calls, Product product) {
    const auto [pixels, channels, depth] = product;
    const std::int64_t pairs = calls * (channels / 2);
    const std::int64_t blocks = pairs * (pixels / 2);
    const std::int64_t halfBlocks = pairs * (pixels % 2);
    const std::int64_t singles = calls * (channels % 2) * pixels;
    tally.add(calls, {90.2, 93.4});
    tally.add(pairs, {58.2, 72.3});
    tally.add(pairs * depth, {6.08, 6.12});
    tally.add(blocks, {148, 161});
    tally.add(blocks * (depth / 16), {160, 93.4});
    tally.add(blocks * (depth % 16 / 4), {40.1, 28.5});
    tally.add(blocks * (depth % 4), {9.89, 12.4});
    tally.add(halfBlocks, {69.3, 85.3});
    tally.add(halfBlocks * (depth / 16), {112, 58.6});
    tally.add(halfBlocks * (depth % 16 / 4), {29.8, 23.2});
    tally.add(halfBlocks * (depth % 4), {10.2, 9.91});
    tally.add(singles, {49.2, 48.1});
    tally.add(singles * depth, {6.06, 6.09});
}

void addPointwise(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    // With strides, each line of the output is a product of its own.
    const std::int64_t calls = geometry.rows.stride == 1 && geometry.columns.stride == 1 ? 1 : loops.lines;
    const Product product{loops.pixels / std::max<std::int64_t>(calls, 1), geometry.outputChannels,
                          geometry.inputChannels};
    tally.add(1, {28.6, 29.9, 32.2});
    (tally.hasHelium() ? addHeliumProducts : addScalarProducts)(tally, calls, product);
}

/// Without Helium, arm_convolve_s8 widens each window to 16 bits, and multiplies two windows at a time.
void addWidenedProducts(CmsisTally& tally, Product product) {
    const auto [pixels, channels, depth] = product;
    const std::int64_t blocks = pixels / 2 * (channels / 2);
    const std::int64_t oddChannels = pixels / 2 * (channels % 2);
    const std::int64_t ofOddPixel = pixels % 2 * channels;
    tally.add(pixels * (depth / 4), {23.9, 12.3});
    tally.add(pixels * (depth % 4), {8.73, 12.6});
    tally.add(pixels / 2, {104, 155});
    tally.add(blocks, {165, 183});
    tally.add(blocks * (depth / 4), {40, 26.1});
    tally.add(blocks * (depth % 4), {9.38, 7.14});
    tally.add(oddChannels, {73.5, 81.1});
    tally.add(oddChannels * depth, {6.88, 3.92});
    tally.add(ofOddPixel, {52.4, 62.5});
    tally.add(ofOddPixel * (depth / 4), {19.9, 11});
    tally.add(ofOddPixel * (depth % 4), {8.32, 9.1});
}

void addConvolution(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    const std::int64_t depth = loops.window * geometry.inputChannels;
    tally.add(1, {277, 278, 250});
    tally.add(loops.pixels, {48, 43.6, 46.2});
    tally.add(loops.pixels * geometry.rows.filter, {21.7, 19.2, 17.7});
    tally.add(loops.inside, {31.4, 32.4, 16.4});
    tally.add(geometry.inputChannels % 4 != 0 ? loops.inside : 0, {4.04, 4.77, 0});
    tally.add(loops.outside, {34.4, 35.8, 14.2});
    tally.add(loops.pixels * loops.window * vectorsOf(geometry.inputChannels, 16), {0, 0, 2.71});
    if (tally.hasHelium()) {
        addHeliumProducts(tally, loops.pixels / 4, {4, geometry.outputChannels, depth});
        addHeliumProducts(tally, loops.pixels % 4 != 0 ? 1 : 0,
                          {loops.pixels % 4, geometry.outputChannels, depth});
    } else {
        addWidenedProducts(tally, {loops.pixels, geometry.outputChannels, depth});
    }
}

void addDepthwise3x3(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    const std::int64_t fours = geometry.outputChannels / 4;
    const std::int64_t singles = geometry.outputChannels % 4;
    tally.add(1, {148, 150, 146});
    tally.add(loops.pixels, {60.6, 64.8, 65.5});
    tally.add(loops.pixels * fours, {153, 157, 164});
    tally.add(loops.rowsInside * fours, {15.6, 14.7, 12.8});
    tally.add(loops.inside * fours, {17.2, 10.1, 10.1});
    tally.add(loops.pixels * singles, {83.7, 85.6, 88});
    tally.add(loops.inside * singles, {4.41, 4.58, 4.35});
}

void addDepthwisePlain(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.outputChannels;
    const bool isDilated = geometry.rows.dilation > 1 || geometry.columns.dilation > 1;
    tally.add(1, {169, 168, 173});
    tally.add(loops.pixels, {43.1, 45.3, 49.7});
    if (channels % std::max<std::int64_t>(4 * geometry.inputChannels, 1) == 0 && geometry.batches == 1 &&
        !isDilated) {
        tally.add(loops.pixels * geometry.inputChannels, {56.1, 59, 45});
        tally.add(loops.pixels * channels / 4, {164, 169, 65.1});
        tally.add(loops.rowsInside * channels / 4, {16.8, 17.8, 19.8});
        tally.add(loops.inside * channels / 4, {15, 15, 13});
        return;
    }
    tally.add(loops.pixels * geometry.inputChannels, {40.7, 40.8, 42.5});
    tally.add(loops.pixels * channels, {62.2, 63.6, 69});
    tally.add(isDilated ? loops.pixels * channels : 0, {16.3, 15.5, 15.7});
    tally.add(loops.rowsInside * channels, {29, 26.1, 29.1});
    tally.add(loops.inside * channels, {12, 12, 9.99});
}

/// It gathers the windows of four pixels, for one block of channels after the other.
void addHeliumDepthwise(CmsisTally& tally, const WindowGeometry& geometry) {
    constexpr std::int64_t channelsOfBlock = 124;
    const WindowLoops loops(geometry);
    const std::int64_t blocks = vectorsOf(geometry.outputChannels, channelsOfBlock);
    const std::int64_t vectors = vectorsOf(geometry.outputChannels, 4);
    tally.add(1, 219);
    tally.add(blocks * loops.pixels, 69.2);
    tally.add(blocks * loops.pixels * geometry.rows.filter, 16.1);
    tally.add(blocks * loops.pixels * loops.window, 13.5);
    tally.add(loops.inside * vectorsOf(geometry.outputChannels, 16), 3.37);
    tally.add(loops.outside * vectorsOf(geometry.outputChannels, 16), 1.8);
    tally.add(loops.pixels / 4 * vectors, 104);
    tally.add(loops.pixels / 4 * vectors * loops.window, 15.9);
    tally.add(loops.pixels % 4 * vectors, 46.7);
    tally.add(loops.pixels % 4 * vectors * loops.window, 6.99);
}

/// It widens a pixel's window to 16 bits, and takes two taps of four channels at a time.
void addDspDepthwise(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    const std::int64_t fours = geometry.outputChannels / 4;
    const std::int64_t singles = geometry.outputChannels % 4;
    tally.add(1, 182);
    tally.add(loops.pixels, 77.5);
    tally.add(loops.rowsInside, 34.5);
    tally.add(loops.inside, 29.4);
    tally.add(loops.inside * fours, 7.01);
    tally.add(loops.outside, 9.32);
    tally.add(loops.pixels * fours, 173);
    tally.add(loops.pixels * fours * (loops.window / 2), 45.8);
    tally.add(loops.pixels * fours * (loops.window % 2), 15.1);
    tally.add(loops.pixels * singles, 49.4);
    tally.add(loops.pixels * singles * loops.window, 13.2);
}

void addDepthwiseBuffered(CmsisTally& tally, const WindowGeometry& geometry) {
    (tally.hasHelium() ? addHeliumDepthwise
     : tally.hasDsp()  ? addDspDepthwise
                       : addDepthwisePlain)(tally, geometry);
}

void addDense(CmsisTally& tally, const WindowGeometry& geometry) {
    const std::int64_t vectors = WindowLoops(geometry).pixels;
    const std::int64_t together = tally.hasHelium() ? 4 : tally.hasDsp() ? 2 : 3;
    const std::int64_t groups = vectors * (geometry.outputChannels / together);
    const std::int64_t singles = vectors * (geometry.outputChannels % together);
    const std::int64_t depth = geometry.inputChannels;
    const std::int64_t rounds = tally.hasHelium() ? vectorsOf(depth, 16) : tally.hasDsp() ? depth / 4 : depth;
    tally.add(1, {28.7, 16.6, 35.7});
    tally.add(vectors, {104, 109, 104});
    tally.add(groups, {127, 110, 62.6});
    tally.add(groups * rounds, {10, 15.2, 30.1});
    tally.add(singles, {37.2, 50.1, 45.8});
    tally.add(singles * rounds, {5.97, 9.46, 12.9});
    tally.add(tally.hasDsp() ? (groups + singles) * (depth % 4) : 0, 5.45);
}

/// The first tap of a window is copied, the others are compared, and at the end all is clamped.
void addMaxPool(CmsisTally& tally, const WindowGeometry& geometry) {
    const WindowLoops loops(geometry);
    const std::int64_t channels = geometry.outputChannels;
    const std::int64_t rounds = tally.hasHelium() ? vectorsOf(channels, 16) : channels / 4;
    const std::int64_t singles = tally.hasHelium() ? 0 : channels % 4;
    const std::int64_t compared = std::max<std::int64_t>(loops.inside - loops.pixels, 0);
    tally.add(1, {142, 136, 161});
    tally.add(loops.pixels, {76.3, 76.1, 37.5});
    tally.add(loops.pixels * channels, {10.6, 10.5, 1.3});
    tally.add(loops.rowsInside, {20.8, 20.8, 15.7});
    tally.add(compared, {12.7, 12.8, 14.1});
    tally.add(compared * rounds, {30.4, 30.4, 17});
    tally.add(compared * singles, {7.69, 7.69, 0});
}

std::int64_t outputElements(const WindowGeometry& geometry) {
    return geometry.batches * geometry.rows.output * geometry.columns.output * geometry.outputChannels;
}

void addSum(CmsisTally& tally, const WindowGeometry& geometry) {
    const std::int64_t elements = outputElements(geometry);
    tally.add(1, {88.7, 133, 96});
    tally.add(tally.hasHelium() ? 4 * vectorsOf(elements, 4) : elements, {84, 80.7, 13.7});
}

void addMultiplication(CmsisTally& tally, const WindowGeometry& geometry) {
    const std::int64_t elements = outputElements(geometry);
    tally.add(1, {45, 70.8, 61});
    tally.add(tally.hasHelium() ? 4 * vectorsOf(elements, 4) : elements, {36, 35.9, 6.75});
}

}  // namespace

std::int64_t instructionsOf(CmsisKernel kernel, const WindowGeometry& geometry, Simd simd) {
    CmsisTally tally(simd);
    switch (kernel) {
        case CmsisKernel::Convolution: addConvolution(tally, geometry); break;
        case CmsisKernel::Pointwise: addPointwise(tally, geometry); break;
        case CmsisKernel::Depthwise3x3: addDepthwise3x3(tally, geometry); break;
        case CmsisKernel::DepthwiseBuffered: addDepthwiseBuffered(tally, geometry); break;
        case CmsisKernel::DepthwisePlain: addDepthwisePlain(tally, geometry); break;
        case CmsisKernel::Dense: addDense(tally, geometry); break;
        case CmsisKernel::MaxPool: addMaxPool(tally, geometry); break;
        case CmsisKernel::Add: addSum(tally, geometry); break;
        case CmsisKernel::Multiply: addMultiplication(tally, geometry); break;
    }
    return tally.total();
}

}  // namespace arenascope
