#include "core/ir/operators/window_geometry.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"
#include "core/kernels/products/bands.h"
#include "core/kernels/products/output_stage.h"
#include "core/kernels/products/packed_weights.h"

namespace arenascope {
namespace {

/// Makes one output row at a time: each tap that reaches it adds an input row times that tap's weights, at
/// every stride-th pixel.
template <typename Value>
class TransposedConvolution {
public:
    TransposedConvolution(const Operands& operands, WorkspaceLayout& layout)
        : geometry_(checkedGeometry(operands)),
          depth_(geometry_.outputChannels),
          channels_(geometry_.inputChannels),
          taps_(geometry_.rows.filter * geometry_.columns.filter),
          usedColumns_(columnsThatReachOutput(geometry_.columns)),
          reader_(operands.input(slots.input)),
          outputStage_(operands, slots, channels_, layout),
          weights_(operands.input(slots.weights),
                   {.columns = channels_,
                    .inputOffsets = nestedOffsets(evenOffsets(taps_, 0), evenOffsets(depth_, 1))},
                   layout),
          inputRow_(layout.reserve<Value>(geometry_.columns.output * depth_ + termsPerStep<Value> - 1)),
          sums_(layout.reserve<SumOf<Value>>(reachedColumns(), channels_)),
          inputPixels_(evenOffsets(usedColumns_, depth_)),
          sumPixels_(evenOffsets(usedColumns_, geometry_.columns.stride * channels_)) {}

    [[nodiscard]] Bytes keptBytes() const { return weights_.keptBytes(); }

    void run(const ForwardCall& call) const {
        weights_.load(call.inputs[slots.weights], call.workspace);
        outputStage_.loadBias(call);
        const WindowAxis& rows = geometry_.rows;
        const auto sums = sums_.in(call.workspace);
        const auto kept =
            sums.subspan(geometry_.columns.padding * channels_, geometry_.columns.input * channels_);
        for (std::int64_t line = 0; line < geometry_.batches * rows.input; ++line) {
            std::ranges::fill(sums, SumOf<Value>{});
            const std::int64_t paddedRow = line % rows.input + rows.padding;
            for (std::int64_t tap = paddedRow % rows.stride; tap < rows.filter; tap += rows.stride) {
                const std::int64_t source = (paddedRow - tap) / rows.stride;
                if (source >= 0 && source < rows.output) {
                    addRow(line / rows.input * rows.output + source, tap, call);
                }
            }
            outputStage_.write<SumOf<Value>>(kept, line * std::ssize(kept), call);
        }
    }

private:
    static constexpr LayerSlots slots{.input = 2, .weights = 1, .bias = 3};

    static WindowGeometry checkedGeometry(const Operands& operands) {
        require(operands.input(slots.input).elements() > 0, "no kernel for an empty input");
        return windowGeometry(operands);
    }

    /// The file may ask for an output that is far smaller than what the input and the stride would give.
    static std::int64_t columnsThatReachOutput(const WindowAxis& columns) {
        return std::min(columns.output, (columns.padding + columns.input - 1) / columns.stride + 1);
    }

    [[nodiscard]] std::int64_t reachedColumns() const {
        const WindowAxis& columns = geometry_.columns;
        return std::max((usedColumns_ - 1) * columns.stride + columns.filter,
                        columns.padding + columns.input);
    }

    void addRow(std::int64_t inputLine, std::int64_t tapRow, const ForwardCall& call) const {
        const std::span<Value> values = inputRow_.in(call.workspace).first(geometry_.columns.output * depth_);
        reader_.read(call.inputs[slots.input], inputLine * std::ssize(values), values);
        const Product<Value> allTaps = weights_.productOf(0, call.workspace);
        const std::int64_t steps = std::ssize(allTaps.leftSteps) / taps_;
        Product<Value> product = allTaps;
        product.left = values.data();
        product.leftRows = inputPixels_;
        product.leftSteps = allTaps.leftSteps.first(steps);
        product.resultRows = sumPixels_;
        product.add = true;
        for (std::int64_t tap = 0; tap < geometry_.columns.filter; ++tap) {
            product.rightSteps =
                allTaps.rightSteps.subspan((tapRow * geometry_.columns.filter + tap) * steps);
            product.result = sums_.in(call.workspace).data() + tap * channels_;
            multiply(product);
        }
    }

    WindowGeometry geometry_;  ///< Of the convolution that leads from our output to our input.
    std::int64_t depth_;       ///< Our input's channels.
    std::int64_t channels_;    ///< Our output's.
    std::int64_t taps_;
    std::int64_t usedColumns_;  ///< Of our input.
    ValueReader<Value> reader_;
    OutputStage outputStage_;
    PackedWeights<Value> weights_;
    WorkspaceArray<Value> inputRow_;
    WorkspaceArray<SumOf<Value>> sums_;
    OffsetList inputPixels_;
    OffsetList sumPixels_;
};

/// The input's gradient is the convolution that the operator transposes, run on the output's gradient.
class TransposedConvolutionBackward {
public:
    TransposedConvolutionBackward(const Operands& operands, WorkspaceLayout& layout)
        : geometry_(windowGeometry(operands)),
          activation_(operands.options().activation),
          reader_(operands.output()),
          bands_(geometry_, 1, layout),
          passed_(layout.reserve<float>(operands.output().elements())) {
        const OffsetList taps = bands_.tapOffsets();
        patchSteps_ = nestedOffsets(evenOffsets(geometry_.inputChannels, 1), taps);
        weightRows_ = evenOffsets(std::ssize(patchSteps_), geometry_.outputChannels);
    }

    void addGradients(const BackwardCall& call) const {
        const std::span<float> passed = passed_.in(call.workspace);
        gradientsBeforeActivation(activation_, call, 0, passed);
        const std::span<float> weights = wantedGradient(call, 1);
        const std::span<float> input = wantedGradient(call, 2);
        bands_.forEach([&](const Band& band) {
            const float* patch = bands_.gather(band, reader_, std::as_bytes(passed), call.workspace);
            if (!input.empty()) {
                multiply(Product<float>{.left = patch,
                                        .leftRows = band.windows,
                                        .leftSteps = patchSteps_,
                                        .right = viewAs<float>(call.inputs[1]).data(),
                                        .rightSteps = weightRows_,
                                        .result = &input[band.firstOutput],
                                        .resultRows = band.pixels,
                                        .columns = geometry_.outputChannels,
                                        .add = true});
            }
            if (!weights.empty()) {
                multiply(Product<float>{.left = patch,
                                        .leftRows = patchSteps_,
                                        .leftSteps = band.windows,
                                        .right = &viewAs<float>(call.inputs[2])[band.firstOutput],
                                        .rightSteps = band.pixels,
                                        .result = weights.data(),
                                        .resultRows = weightRows_,
                                        .columns = geometry_.outputChannels,
                                        .add = true});
            }
        });
        const std::span<float> bias = wantedGradient(call, 3);
        for (std::size_t first = 0; !bias.empty() && first < passed.size(); first += bias.size()) {
            std::ranges::transform(bias, passed.subspan(first), bias.begin(), std::plus{});
        }
    }

private:
    WindowGeometry geometry_;
    Activation activation_;
    ValueReader<float> reader_;
    Bands<float> bands_;
    WorkspaceArray<float> passed_;
    OffsetList
        patchSteps_;  ///< For each row of the weights, where its gradient lies from the start of a window.
    OffsetList weightRows_;
};

BackwardKernel prepareTransposedConvolutionBackward(const Operands& operands) {
    require(operands.input(2).elements() > 0, "no kernel for an empty input");
    Operands values = operands;
    values.inputs[0] = nullptr;  // The output's shape.
    return backwardKernelOf<TransposedConvolutionBackward>(values);
}

ForwardKernel prepareTransposedConvolution(const Operands& operands) {
    return withValueFor(operands.input(2), [&]<typename Value>(Value) {
        return forwardKernelOf<TransposedConvolution<Value>>(operands);
    });
}

}  // namespace

KernelRows transposedConvolutionKernels() {
    return {{OpCode::TRANSPOSE_CONV,
             {prepareTransposedConvolution, prepareTransposedConvolutionBackward,
              "float32, int8, uint8, int16; narrower and block weights"}}};
}

}  // namespace arenascope
