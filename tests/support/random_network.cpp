#include "tests/support/random_network.h"

#include "core/ir/array.h"
#include "core/model_file/building/network.h"

namespace arenascope::testing {
namespace {

enum class Purpose : std::int8_t { Interpreting, Compiling, Training };

class RandomLayers {
public:
    RandomLayers(std::uint32_t seed, Purpose purpose)
        : net_(seed),
          type_(seed % 4 == 3 ? ElementType::Float32 : ElementType::Int8),
          isForCompiling_(purpose == Purpose::Compiling),
          isForTraining_(purpose == Purpose::Training) {}

    ModelPtr buildForTraining(bool hasInt8Backbone) {
        type_ = hasInt8Backbone ? ElementType::Int8 : ElementType::Float32;
        TensorIndex last =
            convolution(net_.input({1, between(3, 10), between(3, 10), pick({1, 2, 3})}, type_));
        for (std::int32_t layers = between(1, 5); layers > 0; --layers) {
            last = trainableLayer(last);
        }
        net_.builder.output(classifier(last));
        return net_.builder.build();
    }

    ModelPtr build() {
        const std::int32_t rows = oneIn(8) ? 1 : between(3, 20);
        const std::int32_t columns = oneIn(6) ? between(1, 3) : between(4, 20);
        const std::int32_t batch = isForCompiling_ && oneIn(8) ? 2 : 1;
        TensorIndex last = convolution(net_.input({batch, rows, columns, pick({1, 1, 2, 3, 4, 8})}, type_));
        for (std::int32_t layers = between(2, 8); layers > 0; --layers) {
            last = isForCompiling_ && oneIn(2) ? rarerLayer(last) : anyLayer(last);
            if (isForCompiling_ && layers > 1 && oneIn(12)) {
                net_.builder.output(last);
            }
        }
        // A dense layer can round a few wrong values away, so half of the networks end without one.
        net_.builder.output(oneIn(2) ? last : classifier(last));
        return net_.builder.build(ModelFormat::Tflite);
    }

private:
    bool oneIn(std::size_t count) { return net_.below(count) == 0; }
    std::int32_t between(std::int32_t low, std::int32_t high) { return low + net_.below(high - low + 1); }
    std::int32_t pick(const std::vector<std::int32_t>& values) { return values[net_.below(values.size())]; }
    Shape shapeOf(TensorIndex tensor) { return net_.builder[tensor].shape; }

    TensorIndex anyLayer(TensorIndex from) {
        switch (net_.below(14)) {
            case 0:
            case 1: return pointwise(from, channelsAfter(from));
            case 2:
            case 3:
            case 4: return depthwise(from);
            case 5: return pool(from);
            case 6: return residual(from);
            case 7: return branches(from);
            case 8: return pad(from);
            case 9: return slice(from);
            case 10: return requantise(from);
            default: return convolution(from);
        }
    }

    TensorIndex trainableLayer(TensorIndex from) {
        using enum OpCode;
        const std::array functions{RELU, RELU6, LOGISTIC, TANH};
        switch (net_.below(type_ == ElementType::Int8 ? 7 : 9)) {
            case 0: return convolution(from);
            case 1: return depthwise(from);
            case 2:
            case 3: return pool(from);
            case 4: return residual(from);
            case 5: return branches(from);
            case 6: return pad(from);
            case 7:
                return net_.builder.apply(oneIn(2) ? MUL : SUB,
                                          {from, pointwise(from, shapeOf(from).back())});
            default: return net_.builder.apply(functions[net_.below(functions.size())], {from});
        }
    }

    TensorIndex rarerLayer(TensorIndex from) {
        const bool mayGrow = net_.builder[from].elements() < 2000;
        switch (net_.below(9)) {
            case 0: return mayGrow ? resize(from) : function(from);
            case 1: return mayGrow ? transposedConvolution(from) : total(from);
            case 2:
            case 3: return broadcast(from);
            case 4: return function(from);
            case 5: return splitAndJoin(from);
            case 6: return transpose(from);
            case 7: return stridedSlice(from);
            default: return total(from);
        }
    }

    TensorIndex integers(const std::vector<std::int32_t>& values) {
        return net_.builder.integers({static_cast<std::int32_t>(values.size())}, values);
    }

    TensorIndex resize(TensorIndex from) {
        const Shape shape = shapeOf(from);
        const std::int32_t factor = pick({2, 2, 3, 4});
        const std::int32_t mode = between(0, 3);
        return net_.builder.apply(oneIn(2) ? OpCode::RESIZE_BILINEAR : OpCode::RESIZE_NEAREST_NEIGHBOR,
                                  {from, integers({shape[1] * factor, shape[2] + between(0, shape[2])})},
                                  {.alignCorners = mode == 0, .halfPixelCenters = mode > 1});
    }

    /// It takes the weights and the bias that a convolution would have.
    TensorIndex transposedConvolution(TensorIndex from) {
        const Shape shape = shapeOf(from);
        const std::int32_t stride = between(1, 3);
        const std::int32_t filter = stride + between(0, 2);
        const std::int32_t beyond = oneIn(3) ? filter - stride : 0;
        const TensorIndex result = net_.conv(from, between(1, 6), filter, stride, Activation::None);
        const Shape enlarged{shape[0], shape[1] * stride + beyond, shape[2] * stride + beyond,
                             shapeOf(result)[3]};
        Operator& op = net_.builder.graph().operators.back();
        op.code = OpCode::TRANSPOSE_CONV;
        op.inputs = {integers(enlarged), op.inputs[1], from, op.inputs[2]};
        op.options.padding = beyond > 0 ? Padding::Valid : Padding::Same;
        net_.builder[result].shape = enlarged;
        return result;
    }

    TensorIndex broadcast(TensorIndex from) {
        using enum OpCode;
        Shape shape = shapeOf(from);
        std::ranges::for_each(shape, [&](std::int32_t& size) { size = oneIn(2) ? size : 1; });
        std::vector<double> values(elementCount(shape));
        std::ranges::generate(values, [&] {
            return type_ == ElementType::Int8 ? 200 * net_.uniform() - 100 : 0.5 + net_.uniform();
        });
        const TensorIndex other =
            oneIn(3) ? (oneIn(2) ? total(from) : pointwise(from, shapeOf(from).back()))
                     : net_.builder.constant(shape, type_, arrayOf(type_, shape, values).data,
                                             net_.builder[from].quantization);
        const std::array codes{ADD, SUB, MUL, MUL, MAXIMUM, MINIMUM, SQUARED_DIFFERENCE, PRELU};
        const OpCode code = codes[net_.below(codes.size())];
        return net_.builder.apply(
            code, code == PRELU || oneIn(2) ? std::vector{from, other} : std::vector{other, from});
    }

    TensorIndex function(TensorIndex from) {
        using enum OpCode;
        const std::array codes{RELU, RELU6, LEAKY_RELU, HARD_SWISH, LOGISTIC, TANH, ABS};
        const OpCode code = codes[net_.below(codes.size())];
        const TensorIndex result = net_.builder.apply(code, {from}, {.alpha = code == LEAKY_RELU ? 0.2F : 0});
        if (type_ == ElementType::Int8 && (code == LOGISTIC || code == TANH)) {
            net_.builder[result].quantization =
                code == TANH ? Quantization{{1.0F / 128}, {0}} : Quantization{{1.0F / 256}, {-128}};
        }
        return result;
    }

    TensorIndex splitAndJoin(TensorIndex from) {
        const std::int32_t axis = between(0, 3);
        const Tensor whole = net_.builder[from];
        const std::int32_t first = between(1, std::max(whole.shape[axis] - 1, 1));
        std::vector<TensorIndex> parts{from, from};
        if (first < whole.shape[axis]) {
            for (const std::size_t slot : {0, 1}) {
                parts[slot] = net_.builder.tensor(whole.shape, whole.type, whole.quantization);
                net_.builder[parts[slot]].shape[axis] = slot == 0 ? first : whole.shape[axis] - first;
            }
            net_.builder.add(
                {OpCode::SPLIT_V,
                 {from, integers({first, whole.shape[axis] - first}), net_.builder.integers({}, {axis})},
                 parts,
                 {.present = true, .count = 2}});
        }
        return net_.builder.apply(OpCode::CONCATENATION, {parts[1], parts[0]}, {.axis = axis});
    }

    TensorIndex transpose(TensorIndex from) {
        std::vector<std::int32_t> order{0, 1, 2, 3};
        std::swap(order[between(1, 2)], order[between(2, 3)]);
        return net_.builder.apply(OpCode::TRANSPOSE, {from, integers(order)});
    }

    TensorIndex stridedSlice(TensorIndex from) {
        constexpr std::int32_t allAxes = 15;
        const TensorIndex zeros = integers({0, 0, 0, 0});
        return net_.builder.apply(
            OpCode::STRIDED_SLICE,
            {from, zeros, zeros, integers({1, pick({1, 2, -1}), pick({1, 2, -1}), pick({1, 1, 2, -2})})},
            {.beginMask = allAxes, .endMask = allAxes});
    }

    TensorIndex total(TensorIndex from) {
        const std::vector<std::vector<std::int32_t>> axes{{1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}};
        return net_.builder.apply(OpCode::MEAN, {from, integers(axes[net_.below(axes.size())])},
                                  {.keepDims = true});
    }

    /// Small images sometimes get more than the 124 channels that Helium's depthwise kernel takes at once.
    std::int32_t channelsAfter(TensorIndex from) {
        const Shape shape = shapeOf(from);
        return !isForTraining_ && shape[1] * shape[2] <= 64 && oneIn(4)
                   ? between(125, 160)
                   : pick({1, 2, 3, 4, 6, 8, 11, 16, 24});
    }

    OperatorOptions window(TensorIndex from, bool mayDilate) {
        const Shape shape = shapeOf(from);
        OperatorOptions options;
        options.activation = oneIn(3) ? Activation::Relu : Activation::None;
        options.filterHeight = shape[1] == 1 ? 1 : pick({1, 2, 3, 3, 3, 5});
        options.filterWidth = oneIn(3) || shape[1] == 1 ? between(1, 5) : options.filterHeight;
        options.strideHeight = pick({1, 1, 1, 2, 2, 3});
        options.strideWidth = oneIn(4) ? between(1, 2) : options.strideHeight;
        if (mayDilate && oneIn(5)) {
            options.dilationHeight = between(1, 2);
            options.dilationWidth = between(1, 3);
        }
        const bool fitsInside = (options.filterHeight - 1) * options.dilationHeight < shape[1] &&
                                (options.filterWidth - 1) * options.dilationWidth < shape[2];
        options.padding = fitsInside && oneIn(2) ? Padding::Valid : Padding::Same;
        return options;
    }

    TensorIndex convolution(TensorIndex from) {
        const std::int32_t depth = shapeOf(from).back();
        const std::int32_t groups = !isForTraining_ && depth % 2 == 0 && oneIn(4) ? 2 : 1;
        const OperatorOptions options = window(from, true);
        const Shape filter{channelsAfter(from) * groups, options.filterHeight, options.filterWidth,
                           depth / groups};
        return net_.weighted("conv", OpCode::CONV_2D, from, filter, 0, options);
    }

    TensorIndex pointwise(TensorIndex from, std::int32_t channels) {
        return net_.conv(from, channels, 1, 1, Activation::None);
    }

    TensorIndex depthwise(TensorIndex from) {
        const std::int32_t depth = shapeOf(from).back();
        OperatorOptions options = window(from, true);
        options.depthMultiplier = depth <= 8 && oneIn(3) ? between(2, 4) : 1;
        const Shape filter{1, options.filterHeight, options.filterWidth, depth * options.depthMultiplier};
        return net_.weighted("depthwise", OpCode::DEPTHWISE_CONV_2D, from, filter, 3, options);
    }

    TensorIndex pool(TensorIndex from) {
        const OpCode code = oneIn(2) ? OpCode::MAX_POOL_2D : OpCode::AVERAGE_POOL_2D;
        return net_.builder.apply(code, {from}, window(from, false));
    }

    TensorIndex residual(TensorIndex from) {
        const TensorIndex wide = net_.depthwise(pointwise(from, channelsAfter(from)));
        return net_.add(pointwise(wide, shapeOf(from).back()), from);
    }

    TensorIndex branches(TensorIndex from) {
        const TensorIndex left = pointwise(from, between(1, 8));
        const TensorIndex right = net_.conv(from, between(1, 8), 3, 1, Activation::None);
        return net_.concatenate({left, right});
    }

    TensorIndex pad(TensorIndex from) {
        std::vector<std::int32_t> amounts(8);
        for (std::size_t side = 2, past = oneIn(3) ? 8 : 6; side < past; ++side) {
            amounts[side] = between(0, 2);
        }
        return net_.builder.apply(OpCode::PAD, {from, net_.builder.integers({4, 2}, amounts)});
    }

    TensorIndex slice(TensorIndex from) {
        Shape size = shapeOf(from);
        Shape begin(size.size());
        for (std::size_t axis = 1; axis < size.size(); ++axis) {
            const std::int32_t cut = between(0, size[axis] / 3);
            begin[axis] = between(0, cut);
            size[axis] -= cut;
        }
        return net_.builder.apply(
            OpCode::SLICE, {from, net_.builder.integers({4}, begin), net_.builder.integers({4}, size)});
    }

    TensorIndex converted(OpCode code, TensorIndex from, ElementType type, Quantization quantization) {
        const TensorIndex result = net_.builder.apply(code, {from});
        net_.builder[result].type = type;
        net_.builder[result].quantization = std::move(quantization);
        return result;
    }

    /// Converts to another type and back, so that elements both grow and shrink.
    TensorIndex requantise(TensorIndex from) {
        const Quantization narrow{{1.0F / 32}, {3}};
        if (type_ == ElementType::Float32) {
            return converted(OpCode::DEQUANTIZE, converted(OpCode::QUANTIZE, from, ElementType::Int8, narrow),
                             type_, {});
        }
        const TensorIndex wide =
            !isForCompiling_ && oneIn(2)
                ? converted(OpCode::QUANTIZE, from, ElementType::Int16, {{1.0F / 1024}, {0}})
                : converted(OpCode::DEQUANTIZE, from, ElementType::Float32, {});
        return converted(OpCode::QUANTIZE, wide, type_, narrow);
    }

    TensorIndex classifier(TensorIndex from) {
        const TensorIndex features = oneIn(3) ? net_.globalMean(from) : net_.flatten(from);
        const TensorIndex scores = net_.dense(features, between(2, 12));
        return oneIn(3) ? net_.softmax(scores) : scores;
    }

    Network net_;
    ElementType type_;
    bool isForCompiling_;
    bool isForTraining_;
};

}  // namespace

ModelPtr randomNetwork(std::uint32_t seed) {
    return RandomLayers(seed, Purpose::Interpreting).build();
}

ModelPtr randomCompilableNetwork(std::uint32_t seed) {
    return RandomLayers(seed, Purpose::Compiling).build();
}

ModelPtr randomTrainableNetwork(std::uint32_t seed, bool hasInt8Backbone) {
    return RandomLayers(seed, Purpose::Training).buildForTraining(hasInt8Backbone);
}

}  // namespace arenascope::testing
