#pragma once

#include <random>

#include "core/model_file/building/model_builder.h"

namespace arenascope {

/// Layers with seeded weights, the same on every platform. On an int8 input, weights are int8 too.
class Network {
public:
    explicit Network(std::uint32_t seed) : random_(seed) {}

    TensorIndex input(Shape shape, ElementType type = ElementType::Float32);
    TensorIndex conv(TensorIndex from, std::int32_t channels, std::int32_t kernel, std::int32_t stride = 1,
                     Activation activation = Activation::Relu);
    TensorIndex depthwise(TensorIndex from, std::int32_t stride = 1);
    TensorIndex dense(TensorIndex from, std::int32_t units, Activation activation = Activation::None);
    TensorIndex pool(TensorIndex from, OpCode kind = OpCode::MAX_POOL_2D);
    TensorIndex add(TensorIndex left, TensorIndex right, Activation activation = Activation::None);
    TensorIndex concatenate(std::vector<TensorIndex> parts);
    TensorIndex globalMean(TensorIndex from);
    TensorIndex flatten(TensorIndex from);
    TensorIndex softmax(TensorIndex from);

    /// Any convolution or dense layer. `channelAxis` is the dimension of `weights` that counts the outputs.
    TensorIndex weighted(const std::string& kind, OpCode code, TensorIndex from, const Shape& weights,
                         std::int32_t channelAxis, OperatorOptions options);

    /// From 0 up to 1.
    float uniform() { return static_cast<float>(random_() >> 8) * 0x1p-24F; }
    std::int32_t below(std::size_t count) { return static_cast<std::int32_t>(random_() % count); }

    ModelBuilder builder;

private:
    TensorIndex layer(const std::string& kind, OpCode code, std::vector<TensorIndex> inputs,
                      OperatorOptions options = {});

    std::mt19937 random_;
    std::map<std::string, int> layerCounts_;
};

}  // namespace arenascope
