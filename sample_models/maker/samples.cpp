#include "sample_models/maker/samples.h"

#include <algorithm>

#include "core/formats/npy.h"
#include "core/model_file/building/network.h"
#include "sample_models/maker/transformers.h"

namespace arenascope {
namespace {

constexpr std::int32_t shapeSide = 12;
constexpr std::int32_t shapeClasses = 4;

Network chainSample() {
    Network net(1);
    TensorIndex x = net.pool(net.conv(net.input({1, 24, 24, 3}), 8, 3));
    x = net.pool(net.conv(x, 16, 3));
    x = net.flatten(net.conv(x, 16, 3, 2));
    net.builder.output(net.softmax(net.dense(net.dense(x, 24, Activation::Relu), 10)));
    return net;
}

Network residualSample() {
    Network net(2);
    const TensorIndex stem = net.conv(net.input({1, 16, 16, 3}), 8, 3);
    const TensorIndex first =
        net.add(stem, net.conv(net.conv(stem, 8, 3), 8, 3, 1, Activation::None), Activation::Relu);
    const TensorIndex main = net.conv(net.conv(first, 16, 3, 2), 16, 3, 1, Activation::None);
    const TensorIndex shortcut = net.conv(first, 16, 1, 2, Activation::None);
    net.builder.output(net.softmax(net.dense(net.globalMean(net.add(shortcut, main, Activation::Relu)), 10)));
    return net;
}

/// The file widens all three branches before it narrows any, so a better order needs far less.
Network branchingSample() {
    Network net(3);
    const TensorIndex stem = net.conv(net.input({1, 16, 16, 3}), 8, 3);
    std::vector<TensorIndex> branches{net.conv(stem, 32, 1), net.conv(stem, 24, 1), net.conv(stem, 16, 3)};
    for (TensorIndex& branch : branches) {
        branch = net.conv(branch, 4, 3);
    }
    const TensorIndex joined = net.pool(net.concatenate(branches));
    net.builder.output(net.softmax(net.dense(net.globalMean(net.conv(joined, 16, 3)), 10)));
    return net;
}

Network int8Sample() {
    Network net(4);
    TensorIndex x = net.conv(net.input({1, 64, 64, 3}, ElementType::Int8), 8, 3, 2);
    for (const auto& [stride, channels] : {std::pair{1, 16}, {2, 32}, {1, 32}, {2, 48}}) {
        x = net.conv(net.depthwise(x, stride), channels, 1);
    }
    net.builder.output(net.softmax(net.dense(net.globalMean(x), 4)));
    return net;
}

Network shapesSample() {
    Network net(5);
    const TensorIndex x = net.pool(net.conv(net.input({1, shapeSide, shapeSide, 1}), 8, 3));
    net.builder.output(net.softmax(net.dense(net.flatten(net.pool(net.conv(x, 12, 3))), shapeClasses)));
    return net;
}

/// A square, a plus, a cross or a bar, around its own centre.
bool isOnShape(std::int32_t kind, std::int32_t row, std::int32_t column, std::int32_t radius) {
    const std::int32_t reach = std::max(std::abs(row), std::abs(column));
    const std::array on{reach == radius, row == 0 || column == 0, std::abs(row) == std::abs(column),
                        row == 0};
    return reach <= radius && on.at(kind);
}

/// Noisy pictures of the four shapes, and their classes one-hot.
std::pair<Array, Array> shapesData() {
    constexpr std::int32_t samples = 192;
    Network chance(6);
    std::vector<double> pictures;
    std::vector<double> classes(std::size_t{samples} * shapeClasses);
    for (std::int32_t sample = 0; sample < samples; ++sample) {
        const std::int32_t kind = sample % shapeClasses;
        const std::int32_t radius = 2 + chance.below(3);
        const std::int32_t centreRow = radius + chance.below(shapeSide - 2 * radius);
        const std::int32_t centreColumn = radius + chance.below(shapeSide - 2 * radius);
        for (std::int32_t pixel = 0; pixel < shapeSide * shapeSide; ++pixel) {
            const bool on =
                isOnShape(kind, pixel / shapeSide - centreRow, pixel % shapeSide - centreColumn, radius);
            pictures.push_back((on ? 0.75 : 0) + chance.below(16) / 64.0);
        }
        classes[sample * shapeClasses + kind] = 1;
    }
    return {arrayOf(ElementType::Float32, {samples, shapeSide, shapeSide, 1}, pictures),
            arrayOf(ElementType::Float32, {samples, shapeClasses}, classes)};
}

}  // namespace

std::map<std::string, std::string> makeSampleFiles() {
    const auto [pictures, classes] = shapesData();
    return {
        {"chain.circle", chainSample().builder.serialize()},
        {"residual.circle", residualSample().builder.serialize()},
        {"branching.circle", branchingSample().builder.serialize()},
        {"int8.circle", int8Sample().builder.serialize()},
        {"int8.tflite", int8Sample().builder.serialize(ModelFormat::Tflite)},
        {"shapes.circle", shapesSample().builder.serialize()},
        {"decoder.circle", makeDecoder({.blockWeights = true}).serialize()},
        {"prefill.circle", makeDecoder({.form = DecoderRecipe::Returned, .promptTokens = 32}).serialize()},
        {"shapes_x.npy", npyOf(pictures)},
        {"shapes_y.npy", npyOf(classes)}};
}

}  // namespace arenascope
