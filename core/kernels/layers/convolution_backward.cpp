#include "core/kernels/layers/convolution_backward.h"

#include "core/kernels/layers/layer_kernel.h"
#include "core/kernels/products/bands.h"
#include "core/kernels/products/convolution_shape.h"

namespace arenascope {
namespace {

/// Neighbouring weights of one output channel whose inputs are neighbours in the patch, too.
struct WeightRun {
    std::int64_t firstWeight = 0;
    std::int64_t inputOffset = 0;
    std::int64_t length = 0;
};

std::vector<WeightRun> weightRunsOf(OffsetSpan inputOffsets) {
    std::vector<WeightRun> runs;
    for (std::int64_t weight = 0; weight < std::ssize(inputOffsets); ++weight) {
        if (runs.empty() || inputOffsets[weight] != runs.back().inputOffset + runs.back().length) {
            runs.push_back({weight, inputOffsets[weight]});
        }
        ++runs.back().length;
    }
    return runs;
}

/// Works band by band, and reads the weights and writes their gradient where they lie, so the workspace does
/// not grow with them or with the batch.
class ConvolutionBackward {
public:
    ConvolutionBackward(const Operands& operands, WorkspaceLayout& layout)
        : shape_(operands),
          outputChannels_(shape_.geometry.outputChannels),
          channelWeights_(operands.input(1).elements() / outputChannels_),
          activation_(operands.options().activation),
          reader_(operands.input()),
          bands_(shape_.geometry, shape_.depthMultiplier, layout),
          taps_(bands_.tapOffsets()),
          runs_(weightRunsOf(shape_.inputOffsets(taps_))),
          channels_(evenOffsets(outputChannels_, 1)),
          zeros_(evenOffsets(bands_.mostPixels(), 0)),
          weightRows_(shape_.depthwise ? evenOffsets(std::ssize(taps_), outputChannels_)
                                       : evenOffsets(outputChannels_, channelWeights_)),
          sumGradients_(layout.reserve<float>(bands_.mostPixels(), outputChannels_)) {}

    void addGradients(const BackwardCall& call) const {
        const std::span<float> input = wantedGradient(call, 0);
        const std::span<float> weights = wantedGradient(call, 1);
        const std::span<float> passed = sumGradients_.in(call.workspace);
        const float* gradients = passed.data();
        bands_.forEach([&](const Band& band) {
            gradientsBeforeActivation(activation_, call, band.firstOutput, passed.first(band.outputs));
            if (!input.empty()) {
                addToPatch(band, gradients, viewAs<float>(call.inputs[1]).data(),
                           bands_.clearPatch(band, call.workspace));
                bands_.scatter(band, call.workspace, input);
            }
            if (!weights.empty()) {
                const float* patch = bands_.gather(band, reader_, call.inputs[0], call.workspace);
                addToWeights(band, gradients, patch, weights, call.part);
            }
            addToBias(band, gradients, wantedGradient(call, 2));
        });
    }

private:
    void addToPatch(const Band& band, const float* gradients, const float* weights, float* patch) const {
        Product<float> product{.leftRows = band.pixels, .resultRows = band.windows, .add = true};
        if (shape_.depthwise) {
            product.left = gradients;
            product.leftSteps = OffsetSpan(channels_).first(1);
            product.right = weights;
            product.columns = outputChannels_;
            for (std::size_t tap = 0; tap < taps_.size(); ++tap) {
                product.rightSteps = OffsetSpan(weightRows_).subspan(tap, 1);
                product.result = patch + taps_[tap];
                multiplyByColumn(product);
            }
            return;
        }
        product.leftSteps = OffsetSpan(channels_).first(shape_.groupOutputs);
        for (std::int64_t group = 0; group < shape_.groups; ++group) {
            product.left = gradients + group * shape_.groupOutputs;
            product.rightSteps = OffsetSpan(weightRows_).subspan(group * shape_.groupOutputs);
            for (const WeightRun& run : runs_) {
                product.right = weights + run.firstWeight;
                product.result = patch + group * shape_.groupInputs + run.inputOffset;
                product.columns = run.length;
                multiply(product);
            }
        }
    }

    void addToWeights(const Band& band, const float* gradients, const float* patch, std::span<float> target,
                      TrainedPart part) const {
        if (shape_.depthwise) {
            multiplyByColumn(Product<float>{.left = patch,
                                            .leftRows = taps_,
                                            .leftSteps = band.windows,
                                            .right = gradients,
                                            .rightSteps = band.pixels,
                                            .result = target.data(),
                                            .resultRows = weightRows_,
                                            .columns = outputChannels_,
                                            .add = true});
            return;
        }
        const std::int64_t trained = std::ssize(target) / channelWeights_;
        const std::int64_t firstTrained = part == TrainedPart::Lower ? outputChannels_ - trained : 0;
        Product<float> product{
            .left = gradients, .leftSteps = band.pixels, .rightSteps = band.windows, .add = true};
        for (std::int64_t first = firstTrained; first < firstTrained + trained;) {
            const std::int64_t group = first / shape_.groupOutputs;
            const std::int64_t past = std::min((group + 1) * shape_.groupOutputs, firstTrained + trained);
            product.leftRows = OffsetSpan(channels_).subspan(first, past - first);
            product.resultRows = OffsetSpan(weightRows_).subspan(first - firstTrained);
            for (const WeightRun& run : runs_) {
                product.right = patch + group * shape_.groupInputs + run.inputOffset;
                product.result = target.data() + run.firstWeight;
                product.columns = run.length;
                multiply(product);
            }
            first = past;
        }
    }

    /// A bias is a weight whose input is always 1. As a product, its sums stay in registers.
    void addToBias(const Band& band, const float* gradients, std::span<float> target) const {
        constexpr float one = 1;
        const OffsetSpan oneRow = OffsetSpan(zeros_).first(1);
        multiply(Product<float>{.left = &one,
                                .leftRows = oneRow,
                                .leftSteps = OffsetSpan(zeros_).first(band.pixels.size()),
                                .right = gradients,
                                .rightSteps = band.pixels,
                                .result = target.data(),
                                .resultRows = oneRow,
                                .columns = std::ssize(target),
                                .add = true});
    }

    ConvolutionShape shape_;
    std::int64_t outputChannels_;
    std::int64_t channelWeights_;
    Activation activation_;
    ValueReader<float> reader_;
    Bands<float> bands_;
    OffsetList taps_;
    std::vector<WeightRun> runs_;
    OffsetList channels_;
    OffsetList zeros_;
    OffsetList weightRows_;  ///< Where each output channel's weights start; each tap's, if depthwise.
    WorkspaceArray<float> sumGradients_;
};

}  // namespace

BackwardKernel prepareConvolutionBackward(const Operands& operands) {
    return backwardKernelOf<ConvolutionBackward>(operands);
}

}  // namespace arenascope
