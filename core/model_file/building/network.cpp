#include "core/model_file/building/network.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/ir/array.h"

namespace arenascope {

TensorIndex Network::input(Shape shape, ElementType type) {
    const Quantization unitRange =
        type == ElementType::Int8 ? Quantization{{1.0F / 128}, {0}} : Quantization{};
    const TensorIndex tensor = builder.input(std::move(shape), type, unitRange);
    builder[tensor].name = "input";
    return tensor;
}

TensorIndex Network::layer(const std::string& kind, OpCode code, std::vector<TensorIndex> inputs,
                           OperatorOptions options) {
    const TensorIndex result = builder.apply(code, std::move(inputs), std::move(options));
    builder[result].name = fmt::format("{}{}", kind, ++layerCounts_[kind]);
    return result;
}

TensorIndex Network::weighted(const std::string& kind, OpCode code, TensorIndex from, const Shape& weights,
                              std::int32_t channelAxis, OperatorOptions options) {
    const std::int32_t channels = weights[channelAxis];
    const std::int64_t fanIn = elementCount(weights) / channels;
    const float limit = std::sqrt(6.0F / static_cast<float>(fanIn));  // He's rule keeps activations near 1.
    const bool quantised = builder[from].type == ElementType::Int8;
    const float weightScale = quantised ? limit / 127 : 1;
    const float biasScale = quantised ? weightScale * builder[from].quantization.scales[0] : 1;
    const auto constant = [&](const Shape& shape, ElementType integer, float range, float scale,
                              std::int32_t axis) {
        std::vector<double> values(elementCount(shape));
        std::ranges::generate(values, [&] { return (2 * uniform() - 1) * range / scale; });
        const Array array = arrayOf(quantised ? integer : ElementType::Float32, shape, values);
        const std::size_t scales = !quantised ? 0 : code == OpCode::FULLY_CONNECTED ? 1 : channels;
        return builder.constant(shape, array.type, array.data,
                                {std::vector(scales, scale), std::vector<std::int64_t>(scales), axis});
    };
    const TensorIndex filter = constant(weights, ElementType::Int8, limit, weightScale, channelAxis);
    const TensorIndex bias = constant({channels}, ElementType::Int32, 0.05F, biasScale, 0);
    const bool rectified = options.activation != Activation::None;
    const TensorIndex result = layer(kind, code, {from, filter, bias}, std::move(options));
    builder[filter].name = builder[result].name + "/weights";
    builder[bias].name = builder[result].name + "/bias";
    if (quantised) {
        builder[result].quantization =
            rectified ? Quantization{{4.0F / 256}, {-128}} : Quantization{{8.0F / 256}, {0}};
    }
    return result;
}

TensorIndex Network::conv(TensorIndex from, std::int32_t channels, std::int32_t kernel, std::int32_t stride,
                          Activation activation) {
    return weighted("conv", OpCode::CONV_2D, from, {channels, kernel, kernel, builder[from].shape.back()}, 0,
                    {.activation = activation, .strideHeight = stride, .strideWidth = stride});
}

TensorIndex Network::depthwise(TensorIndex from, std::int32_t stride) {
    return weighted("depthwise", OpCode::DEPTHWISE_CONV_2D, from, {1, 3, 3, builder[from].shape.back()}, 3,
                    {.activation = Activation::Relu, .strideHeight = stride, .strideWidth = stride});
}

TensorIndex Network::dense(TensorIndex from, std::int32_t units, Activation activation) {
    return weighted("dense", OpCode::FULLY_CONNECTED, from, {units, builder[from].shape.back()}, 0,
                    {.activation = activation});
}

TensorIndex Network::pool(TensorIndex from, OpCode kind) {
    return layer("pool", kind, {from},
                 {.strideHeight = 2, .strideWidth = 2, .filterHeight = 2, .filterWidth = 2});
}

TensorIndex Network::add(TensorIndex left, TensorIndex right, Activation activation) {
    return layer("add", OpCode::ADD, {left, right}, {.activation = activation});
}

TensorIndex Network::concatenate(std::vector<TensorIndex> parts) {
    const std::int32_t lastAxis = builder[parts.at(0)].rank() - 1;
    return layer("concat", OpCode::CONCATENATION, std::move(parts), {.axis = lastAxis});
}

TensorIndex Network::globalMean(TensorIndex from) {
    return layer("mean", OpCode::MEAN, {from, builder.integers({2}, {1, 2})});
}

TensorIndex Network::flatten(TensorIndex from) {
    const auto width = static_cast<std::int32_t>(builder[from].elements() / builder[from].shape[0]);
    return layer("flatten", OpCode::RESHAPE, {from, builder.integers({2}, {-1, width})},
                 {.dims = {-1, width}});
}

TensorIndex Network::softmax(TensorIndex from) {
    const TensorIndex result = layer("softmax", OpCode::SOFTMAX, {from});
    if (builder[result].type == ElementType::Int8) {
        builder[result].quantization = {{1.0F / 256}, {-128}};
    }
    return result;
}

}  // namespace arenascope
