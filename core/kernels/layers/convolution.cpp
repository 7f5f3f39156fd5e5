// CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED.

#include <numeric>

#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/convolution_backward.h"
#include "core/kernels/layers/layer_kernel.h"
#include "core/kernels/products/bands.h"
#include "core/kernels/products/block_product.h"
#include "core/kernels/products/convolution_shape.h"
#include "core/kernels/products/output_stage.h"
#include "core/kernels/products/packed_weights.h"

namespace arenascope {
namespace {

template <typename Value>
class Convolution {
public:
    Convolution(const Operands& operands, WorkspaceLayout& layout)
        : shape_(operands),
          reader_(operands.input()),
          outputStage_(operands, {}, shape_.geometry.outputChannels, layout),
          bands_(shape_.geometry, shape_.depthMultiplier, layout),
          weights_(operands.input(1),
                   {.matrices = shape_.groups,
                    .columns = shape_.groupOutputs,
                    .inputOffsets = shape_.inputOffsets(bands_.tapOffsets()),
                    .columnsFirst = !shape_.depthwise},
                   layout),
          sums_(layout.reserve<SumOf<Value>>(bands_.mostPixels(), shape_.geometry.outputChannels)) {
        if constexpr (sizeof(Value) == 1) {
            const auto weights = viewAs<std::int8_t>(operands.input(1).data);
            const std::size_t length = weights.size() / shape_.geometry.outputChannels;
            for (std::size_t first = 0; first < weights.size(); first += length) {
                weightTotals_.push_back(
                    std::accumulate(&weights[first], &weights[first] + length, 0, wrappingAdd));
            }
        }
    }

    [[nodiscard]] Bytes keptBytes() const { return weights_.keptBytes(); }

    void run(const ForwardCall& call) const {
        weights_.load(call.inputs[1], call.workspace);
        outputStage_.loadBias(call);
        if constexpr (sizeof(Value) == 1) {
            outputStage_.lowerBias(call, weightTotals_, static_cast<std::uint8_t>(reader_.zero()));
        }
        const auto sums = sums_.in(call.workspace);
        bands_.forEach([&](const Band& band) {
            const Value* patch = bands_.gather(band, reader_, call.inputs[0], call.workspace);
            for (std::int64_t group = 0; group < shape_.groups; ++group) {
                Product<Value> product = weights_.productOf(group, call.workspace);
                product.left = patch + group * shape_.groupInputs;
                product.leftRows = band.windows;
                product.result = sums.data() + group * shape_.groupOutputs;
                product.resultRows = band.pixels;
                multiplyBand(product);
            }
            outputStage_.write<SumOf<Value>>(sums.first(band.outputs), band.firstOutput, call);
        });
    }

private:
    void multiplyBand(const Product<Value>& product) const {
        if (!shape_.depthwise) {
            multiply(product);
        } else if constexpr (std::is_floating_point_v<Value>) {
            multiplyByColumn(product);
        }
    }

    ConvolutionShape shape_;
    ValueReader<Value> reader_;
    OutputStage outputStage_;
    Bands<Value> bands_;
    PackedWeights<Value> weights_;
    WorkspaceArray<SumOf<Value>> sums_;
    std::vector<std::int32_t>
        weightTotals_;  ///< Of each channel. Bytes keep the input's zero point, which adds these.
};

/// FULLY_CONNECTED with Q4_0 or Q8_0 weights. They are never copied, so a run needs no more than the file.
class BlockDense {
public:
    BlockDense(const Operands& operands, WorkspaceLayout& layout)
        : type_(operands.input(1).type),
          depth_(operands.input(1).shape[1]),
          outputStage_(operands, {}, operands.input(1).shape[0], layout),
          rounded_(layout.reserve<std::int16_t>(depth_)),
          scales_(layout.reserve<float>(depth_ / blockLength)),
          sums_(layout.reserve<float>(operands.input(1).shape[0])) {}

    void run(const ForwardCall& call) const {
        outputStage_.loadBias(call);
        const std::span<const float> inputs = viewAs<float>(call.inputs[0]);
        const std::span<float> sums = sums_.in(call.workspace);
        for (std::int64_t row = 0; row < std::ssize(inputs) / depth_; ++row) {
            multiply(BlockProduct{type_, call.inputs[1].data(), inputs.subspan(row * depth_, depth_), sums,
                                  rounded_.in(call.workspace).data(), scales_.in(call.workspace).data()});
            outputStage_.write<float>(sums, row * std::ssize(sums), call);
        }
    }

private:
    ElementType type_;
    std::int64_t depth_;
    OutputStage outputStage_;
    WorkspaceArray<std::int16_t> rounded_;
    WorkspaceArray<float> scales_;
    WorkspaceArray<float> sums_;
};

ForwardKernel prepareConvolution(const Operands& operands) {
    const ElementType weights = operands.input(1).type;
    if (operands.op->code == OpCode::FULLY_CONNECTED && operands.input().type == ElementType::Float32 &&
        (weights == ElementType::GgmlQ4 || weights == ElementType::GgmlQ8)) {
        return forwardKernelOf<BlockDense>(operands);
    }
    const Tensor& filter = operands.input(1);
    if (prefersByteProducts() && operands.input().type == ElementType::Int8 && weights == ElementType::Int8 &&
        !filter.data.empty() &&
        std::ranges::all_of(filter.quantization.zeroPoints, [](std::int64_t zero) { return zero == 0; })) {
        return forwardKernelOf<Convolution<std::int8_t>>(operands);
    }
    return withValueFor(operands.input(),
                        [&]<typename Value>(Value) { return forwardKernelOf<Convolution<Value>>(operands); });
}

/// Few 8-bit products add up exactly in a float, which is faster here than any integer instruction.
ForwardKernel prepareDepthwiseConvolution(const Operands& operands) {
    constexpr std::int64_t mostExactTaps = (1 << std::numeric_limits<float>::digits) / (255 * 255);
    const Shape& filter = operands.input(1).shape;
    const ElementType type = operands.input().type;
    const bool floatServes =
        type == ElementType::Float32 || (bitsOf(type) == 8 && bitsOf(operands.input(1).type) <= 8 &&
                                         std::int64_t{filter[1]} * filter[2] <= mostExactTaps);
    return floatServes ? forwardKernelOf<Convolution<float>>(operands)
                       : forwardKernelOf<Convolution<double>>(operands);
}

}  // namespace

KernelRows convolutionKernels() {
    constexpr std::string_view types = "float32, int8, uint8, int16; narrower and block weights";
    return {{OpCode::CONV_2D, {prepareConvolution, prepareConvolutionBackward, types}},
            {OpCode::DEPTHWISE_CONV_2D, {prepareDepthwiseConvolution, prepareConvolutionBackward, types}},
            {OpCode::FULLY_CONNECTED, {prepareConvolution, prepareConvolutionBackward, types}}};
}

}  // namespace arenascope
