#include "core/ir/operators/window_geometry.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"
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

ForwardKernel prepareTransposedConvolution(const Operands& operands) {
    return withValueFor(operands.input(2), [&]<typename Value>(Value) {
        return forwardKernelOf<TransposedConvolution<Value>>(operands);
    });
}

}  // namespace

KernelRows transposedConvolutionKernels() {
    return {{OpCode::TRANSPOSE_CONV,
             {prepareTransposedConvolution, nullptr, "float32, int8, uint8, int16; int8 and int4 weights"}}};
}

}  // namespace arenascope
