#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/operators/window_geometry.h"

namespace arenascope {
namespace {

WeightRoles rolesOf(const Operands& operands) {
    return ruleFor(operands.op->code)->weights.value_or(WeightRoles());
}

void checkWeightedTypes(const Tensor& input, const Tensor& weights, const Tensor* bias,
                        const Tensor& output) {
    using enum ElementType;
    if (blockBytesOf(input.type) > 0 || blockBytesOf(output.type) > 0 || bitsOf(input.type) == 4) {
        return;  // No runtime says yet what goes with these, and ONE's recipes mix them freely.
    }
    if (isFloating(input.type)) {
        requireType(output, "the output", {input.type});
    } else {
        requireType(input, "the input", {Float32, Int8, UInt8, Int16});
        requireType(output, "the output", {Int8, UInt8, Int16, Int32, Int4, UInt4, Float32});
    }
    if (!weights.encoded && bitsOf(weights.type) != 0 &&
        !(isFloating(input.type) && isFloating(weights.type))) {
        requireType(weights, "the weights' type", {input.type, Int8, UInt8, Int16, Int4, UInt4, Int2});
        requireScale(weights, "the weight tensor");
    }
    if (bias != nullptr && isFloating(output.type)) {
        requireType(*bias, "the bias", {Float32, Float16, BFloat16});
    } else if (bias != nullptr) {
        requireType(*bias, "the bias", {Int32, Int64, Int16});
    }
    requireScale(input, "the input");
    if (output.type != Int32) {
        requireScale(output, "the output");
    }
}

void checkWeighted(const Operands& operands) {
    const WeightRoles slots = rolesOf(operands);
    // Shuffled weights come with a second output, which is scratch.
    const bool hasScratch = operands.options().weightsFormat != 0 && operands.outputs.size() == 2;
    requireCounts(operands, slots.bias, slots.bias + 1, hasScratch ? 2 : 1);
    checkWeightedTypes(operands.input(slots.input), operands.input(1),
                       operands.hasInput(slots.bias) ? operands.inputs[slots.bias] : nullptr,
                       operands.output());
    requireKnownActivation(operands);
}

void requireOnePerChannel(const Operands& operands, std::int64_t channels) {
    const std::size_t bias = rolesOf(operands).bias;
    if (operands.hasInput(bias)) {
        requireElements(operands.input(bias), "the bias", channels);
    }
    const Tensor& weights = operands.input(1);
    const std::int64_t scales = std::ssize(weights.quantization.scales);
    require(scales <= 1 || scales == channels || weights.encoded || isFloating(weights.type),
            "the weights have {} quantisation scales for {} output channels", scales, channels);
}

std::vector<Shape> shapeOfConvolution(const Operands& operands) {
    const WindowGeometry geometry = windowGeometry(operands);
    const Shape& filter = operands.input(1).shape;
    const bool depthwise = operands.op->code == OpCode::DEPTHWISE_CONV_2D;
    const std::int64_t groupChannels = depthwise ? 1 : filter[3];
    const std::int64_t groups = groupChannels == 0 ? 0 : geometry.inputChannels / groupChannels;
    if (groups == 0 || groups * groupChannels != geometry.inputChannels ||
        geometry.outputChannels % groups != 0 || (depthwise && filter[0] != 1)) {
        fail("the filter {} does not suit an input of {}", shapeText(filter),
             counted(geometry.inputChannels, "channel"));
    }
    requireOnePerChannel(operands, geometry.outputChannels);
    return {geometry.outputShape()};
}

std::vector<Shape> shapeOfTransposedConvolution(const Operands& operands) {
    const Tensor& filter = operands.input(1);
    const Tensor& input = operands.input(2);
    requireRank(filter, "the filter", 4);
    requireRank(input, "the input", 4);
    requireElements(operands.input(0), "the output's shape", 4);
    Shape shape = shapeValues(operands.input(0));
    shape[0] = input.shape[0];
    if (filter.shape[3] != input.shape[3] || filter.shape[0] != shape[3]) {
        fail("the filter {} does not lead from {} to {}", shapeText(filter.shape), shapeText(input.shape),
             shapeText(shape));
    }
    const OperatorOptions& options = operands.options();
    slideWindow(shape[1], filter.shape[1], options.strideHeight, 1, options.padding);
    slideWindow(shape[2], filter.shape[2], options.strideWidth, 1, options.padding);
    requireOnePerChannel(operands, shape[3]);
    return {shape};
}

std::vector<Shape> shapeOfFullyConnected(const Operands& operands) {
    const Tensor& input = operands.input();
    const Tensor& weights = operands.input(1);
    requireRank(weights, "the weight tensor", 2);
    const std::int32_t units = weights.shape[0];
    const std::int32_t depth = weights.shape[1];
    const bool keepDims = operands.options().keepDims;
    if (depth == 0 || input.elements() % depth != 0 ||
        (keepDims && (input.rank() == 0 || input.shape.back() != depth))) {
        fail("the weights {} do not suit the input {}", shapeText(weights.shape), shapeText(input.shape));
    }
    requireOnePerChannel(operands, units);
    std::vector<Shape> shapes{keepDims ? input.shape : Shape{toDimension(input.elements() / depth), depth}};
    shapes.resize(std::max<std::size_t>(operands.outputs.size(), 1), shapes.front());
    shapes.front().back() = units;
    return shapes;
}

/// The rows and columns of a stack of matrices, as the product sees them.
Shape matrixSize(const Tensor& stack, bool transposed) {
    if (stack.rank() < 2) {
        fail("an input must have at least 2 dimensions, but is {}", stack.description());
    }
    const Shape size = subShape(stack.shape, stack.shape.size() - 2);
    return transposed ? Shape{size[1], size[0]} : size;
}

std::vector<Shape> shapeOfMatrixProduct(const Operands& operands) {
    const Shape left = matrixSize(operands.input(0), operands.options().transposeLeft);
    const Shape right = matrixSize(operands.input(1), operands.options().transposeRight);
    require(left[1] == right[0], "a {} x {} matrix cannot multiply a {} x {} one", left[0], left[1], right[0],
            right[1]);
    const auto stackOf = [&](std::size_t slot) {
        return subShape(operands.input(slot).shape, 0, operands.input(slot).shape.size() - 2);
    };
    return {joinShapes({broadcastShapes(stackOf(0), stackOf(1)), {left[0], right[1]}})};
}

void checkMatrixProduct(const Operands& operands) {
    requireCounts(operands, 2, 2);
    checkWeighted(operands);
}

std::vector<Shape> shapeOfPool(const Operands& operands) {
    return {windowGeometry(operands).outputShape()};
}

void checkPool(const Operands& operands) {
    requireCounts(operands, 1, 1);
    requireTypeKept(operands);
    requireKnownActivation(operands);
}

std::vector<Shape> shapeOfSoftmax(const Operands& operands) {
    require(operands.input().rank() > 0, "the input is a scalar, and has no classes");
    return shapeOfInput(operands);
}

void checkSoftmax(const Operands& operands) {
    requireCounts(operands, 1, 1);
    if (!isNarrowInteger(operands.input().type) || operands.output().type != ElementType::Int16) {
        requireTypeKept(operands);
    }
    requireScale(operands.input(), "the input");
    requireScale(operands.output(), "the output");
}

BackwardNeeds needsOfMaxPool(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    needs.inputs = {0};
    needs.whyInputs[0] = "A max pool passes each gradient to the input that was the largest.";
    return needs;
}

BackwardNeeds needsOfTransposedConvolution(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    needs.whyInputs[1] =
        "The gradient of the weights is made from the input, and the input's from the weights.";
    for (const std::size_t slot : {1U, 2U}) {
        if (wanted[3 - slot] && !operands.input(slot).isConstant()) {
            needs.inputs.push_back(slot);
        }
    }
    return needs;
}

/// Each value on the dense side meets the weights of one channel.
std::int64_t weightedMultiplyAdds(const Operands& operands) {
    const bool transposed = operands.op->code == OpCode::TRANSPOSE_CONV;
    const Tensor& dense = transposed ? operands.input(2) : operands.output();
    const std::int64_t channels = dense.shape.empty() ? 1 : std::max(dense.shape.back(), 1);
    return cappedProduct(dense.elements() / channels, operands.input(1).elements());
}

std::int64_t matrixMultiplyAdds(const Operands& operands) {
    if (operands.input().dynamic) {
        return 0;
    }
    return cappedProduct(operands.output().elements(),
                         matrixSize(operands.input(), operands.options().transposeLeft)[1]);
}

std::optional<RowReach> reachOfWindow(const Operands& operands) {
    return reachAlong(windowGeometry(operands).rows);
}

std::optional<RowReach> reachOfTransposedConvolution(const Operands& operands) {
    const std::int32_t factor = operands.options().strideHeight;
    const std::int32_t beyond = operands.input(1).shape[1] - factor;
    if (std::int64_t{factor} * operands.input(2).shape[1] != operands.output().shape[1] || beyond < 0 ||
        (beyond > 0 && operands.options().padding != Padding::Same)) {
        return std::nullopt;
    }
    return RowReach{
        .kind = RowReach::Enlarging, .span = beyond + 1, .top = beyond - beyond / 2, .factor = factor};
}

ChannelRule channelsOfConvolution(const Operands& operands) {
    return operands.input(1).shape.back() == operands.input().shape.back() ? ChannelRule::Chooses
                                                                           : ChannelRule::Fixes;
}

/// On one channel, a depthwise convolution is an ordinary one.
ChannelRule channelsOfDepthwise(const Operands& operands) {
    const std::int32_t read = operands.input().shape.back();
    return read == 1                                ? ChannelRule::Chooses
           : read == operands.output().shape.back() ? ChannelRule::Separate
                                                    : ChannelRule::Follows;
}

}  // namespace

RuleRows layerRules() {
    using enum OpCode;
    using enum ChannelRule;
    constexpr Sharing never = Sharing::Never;
    constexpr Sharing window = Sharing::RowWindow;
    return {
        {{CONV_2D},
         {shapeOfConvolution, checkWeighted, 0, window, needsOtherFactor, weightedMultiplyAdds, reachOfWindow,
          channelsOfConvolution, WeightRoles()}},
        {{DEPTHWISE_CONV_2D},
         {shapeOfConvolution, checkWeighted, 0, window, needsOtherFactor, weightedMultiplyAdds, reachOfWindow,
          channelsOfDepthwise, WeightRoles{.channelAxis = 3}}},
        {{TRANSPOSE_CONV},
         {shapeOfTransposedConvolution, checkWeighted, slotMask({0}), never, needsOfTransposedConvolution,
          weightedMultiplyAdds, reachOfTransposedConvolution, always<Chooses>,
          WeightRoles{.input = 2, .bias = 3}}},
        {{FULLY_CONNECTED},
         {shapeOfFullyConnected, checkWeighted, 0, never, needsOtherFactor, weightedMultiplyAdds, nullptr,
          always<Chooses>, WeightRoles()}},
        {{BATCH_MATMUL},
         {shapeOfMatrixProduct, checkMatrixProduct, 0, never, needsOtherFactor, matrixMultiplyAdds}},
        {{AVERAGE_POOL_2D},
         {shapeOfPool, checkPool, 0, window, needsOutputIfActivated, nullptr, reachOfWindow,
          always<Separate>}},
        {{MAX_POOL_2D},
         {shapeOfPool, checkPool, 0, window, needsOfMaxPool, nullptr, reachOfWindow, always<Separate>}},
        {{L2_POOL_2D}, {.outputShapes = shapeOfPool, .checkTypes = checkPool, .channels = always<Separate>}},
        {{SOFTMAX},
         {shapeOfSoftmax, checkSoftmax, 0, never, needsOutput, nullptr, sameRows, always<Follows>}},
        {{LOG_SOFTMAX}, {shapeOfSoftmax, checkSoftmax, 0, never, needsOutput}},
    };
}

}  // namespace arenascope
