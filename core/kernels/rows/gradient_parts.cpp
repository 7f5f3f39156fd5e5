#include "core/kernels/rows/gradient_parts.h"

#include "core/base/error.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/training_graph.h"
#include "core/kernels/activation.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/products/convolution_shape.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

using Other = GradientPart::Other;

RowPart wholePart(PortableKernel kernel, KernelSettings settings, std::int64_t images = 1) {
    return {kernel,
            {0, static_cast<std::int32_t>(images)},
            {{}, {}},
            std::make_shared<const KernelSettings>(std::move(settings))};
}

KernelSettings settingsForElements(const Tensor& tensor) {
    return {.fields = {.output_channels = static_cast<std::int32_t>(tensor.elements())}};
}

RowPart windowPart(PortableKernel kernel, const WindowGeometry& geometry, KernelSettings settings = {}) {
    setGeometry(settings.fields, geometry);
    return wholePart(kernel, std::move(settings), geometry.batches);
}

GradientPart weightedGradient(const Operands& operands, std::size_t slot, as_storing store) {
    using enum PortableKernel;
    ConvolutionShape shape(operands);
    WindowGeometry& geometry = shape.geometry;
    if (operands.op->code == OpCode::FULLY_CONNECTED) {
        std::swap(geometry.rows, geometry.columns);  // The kernels' inner loops go along a row.
    }
    KernelSettings settings;
    settings.fields.groups =
        static_cast<std::int32_t>(shape.depthwise ? geometry.inputChannels : shape.groups);
    if (slot == 0) {
        settings.weights = Table::of(operands.input(1));
        return {windowPart(shape.depthwise ? DepthwiseBack : ConvolveBack, geometry, std::move(settings)),
                Other::Nothing, true};
    }
    settings.fields.store = store;
    if (slot > 1) {
        return {windowPart(BiasGradient, geometry, std::move(settings))};
    }
    const bool isOneVector = operands.op->code == OpCode::FULLY_CONNECTED && geometry.columns.output == 1;
    return {windowPart(isOneVector       ? OuterProduct
                       : shape.depthwise ? DepthwiseFilterGradient
                                         : FilterGradient,
                       geometry, std::move(settings)),
            Other::Input0};
}

/// For a walk with the input at position 0 and the output at position 1.
PartLoops backwards(PartLoops walk) {
    for (Loop& loop : walk.loops) {
        loop.steps = {loop.steps[1], 0, loop.steps[0]};
    }
    walk.start = {walk.start[1], 0, walk.start[0]};
    return walk;
}

/// Through the output's gradient, a forward value and the input's gradient.
PartLoops gradientWalk(const Operands& operands, std::size_t slot, Other other) {
    using enum OpCode;
    const OpCode code = operands.op->code;
    const Shape& input = operands.input(slot).shape;
    const Shape& output = operands.output().shape;
    if (isOneOf(code, {SLICE, STRIDED_SLICE, REVERSE_V2})) {
        return backwards(partLoops(input, selections(operands).front().axes, 0));
    }
    if (isOneOf(code, {CONCATENATION, PACK, PAD, PADV2})) {
        const Assembly assembly = assemblyOf(operands);
        require(slot < assembly.parts.size(), "its padding value is computed");
        return backwards(partLoops(assembly.shape, assembly.parts[slot], 1));
    }
    if (code == TRANSPOSE) {
        return backwards({transposingLoops(operands), {}});
    }
    if (code == MEAN || code == SUM) {
        Shape kept = input;
        const std::vector<bool> reduced = listedAxes(operands.input(1), input.size());
        std::ranges::transform(kept, reduced, kept.begin(),
                               [](std::int32_t size, bool isReduced) { return isReduced ? 1 : size; });
        return {broadcastLoops(input, {kept, {}, input}), {}};
    }
    if (ruleFor(code)->sharing == Sharing::View) {
        return {{{operands.output().elements(), {1, 0, 1}}}, {}};
    }
    require(isOneOf(code, {ADD, SUB, MUL, RELU, RELU6, RELU_0_TO_1, RELU_N1_TO_1, LOGISTIC, TANH}),
            "it has no backward kernel");
    const Shape value = other == Other::Nothing  ? Shape()
                        : other == Other::Output ? output
                                                 : operands.input(1 - slot).shape;
    return {broadcastLoops(output, {output, value, input}), {}};
}

GradientPart walkingGradient(const Operands& operands, std::size_t slot, as_storing store) {
    using enum OpCode;
    const OpCode code = operands.op->code;
    const Tensor& input = operands.input(slot);
    PortableKernel kernel = PortableKernel::ScaledGradient;
    Other other = Other::Nothing;
    KernelSettings settings;
    if (code == MUL || code == DIV) {
        require(code == MUL || slot == 0, "its divisor needs a gradient");
        kernel = code == MUL ? PortableKernel::ProductGradient : PortableKernel::QuotientGradient;
        other = slot == 0 ? Other::Input1 : Other::Input0;
        if (const Tensor& factor = operands.input(1 - slot); factor.isConstant()) {
            settings.constants[1] = Table::of(factor);
        }
    } else if (code == LOGISTIC || code == TANH) {
        kernel = PortableKernel::SigmoidGradient;
        other = Other::Output;
        settings.fields.factor = code == TANH ? -1 : 0;
    } else if (code == MEAN) {
        settings.fields.factor =
            static_cast<float>(operands.output().elements()) / static_cast<float>(input.elements());
    } else {
        settings.fields.factor = code == SUB && slot == 1 ? -1 : 1;
    }
    const auto [loops, start] = gradientWalk(operands, slot, other);
    std::int64_t visits = 1;
    std::ranges::for_each(loops, [&](const Loop& loop) { visits *= loop.count; });
    const bool visitsEachOnce = visits == input.elements();
    settings.fields.store = visitsEachOnce ? store : AS_ADD;
    const LoopNest nest(loops);
    std::vector<Loop> inner = nest.outer();
    inner.push_back(nest.row());
    setLoops(settings, {.steps = start}, {}, inner);
    return {wholePart(kernel, std::move(settings)), other, !visitsEachOnce};
}

}  // namespace

GradientPart gradientPartOf(const Operands& operands, std::size_t slot, as_storing store, bool hasPositions) {
    using enum PortableKernel;
    const OpCode code = operands.op->code;
    if (isWeighted(code)) {
        return weightedGradient(operands, slot, store);
    }
    if (code == OpCode::MAX_POOL_2D) {
        return {windowPart(hasPositions ? PositionsBack : MaxPoolBack, windowGeometry(operands)),
                hasPositions ? Other::Positions : Other::Input0, true};
    }
    if (code == OpCode::AVERAGE_POOL_2D) {
        return {windowPart(AveragePoolBack, windowGeometry(operands)), Other::Nothing, true};
    }
    if (code != OpCode::SOFTMAX) {
        return walkingGradient(operands, slot, store);
    }
    KernelSettings settings = settingsForElements(operands.output());
    settings.fields.input_channels = operands.output().shape.empty() ? 1 : operands.output().shape.back();
    settings.fields.factor = operands.options().beta;
    settings.fields.store = store;
    return {wholePart(SoftmaxGradient, std::move(settings)), Other::Output};
}

RowPart clearingPart(Bytes size) {
    return wholePart(
        PortableKernel::Fill,
        {.fields = {.input_channels = 1, .output_channels = static_cast<std::int32_t>(size.value)},
         .weights = Table::of(ElementType::UInt8, std::array<std::uint8_t, 1>{})});
}

RowPart maskingPart(PortableKernel kernel, const Operands& operands) {
    const std::optional<ActivationRange<float>> range = clippingOf(*operands.op);
    require(range.has_value(), "it has no ReLU");
    KernelSettings settings = settingsForElements(operands.output());
    settings.fields.real_low = range->low;
    settings.fields.real_high = range->high;
    return wholePart(kernel, std::move(settings));
}

RowPart positionsPart(const Operands& pool) {
    require(pool.op->code == OpCode::MAX_POOL_2D, "it is no max pool");
    return windowPart(PortableKernel::FindPositions, windowGeometry(pool));
}

RowPart lossPart(const Tensor& prediction, const TrainingFormulas& formulas) {
    using enum PortableKernel;
    const PortableKernel kernel = formulas.loss == Loss::MeanSquaredError ? SquaredError
                                  : formulas.fromLogits                   ? CrossEntropyOfLogits
                                                                          : CrossEntropy;
    KernelSettings settings = settingsForElements(prediction);
    as_layer& fields = settings.fields;
    fields.factor = formulas.gradientScale;
    if (kernel == CrossEntropy) {
        fields.real_low = formulas.probabilityFloor;
        fields.real_high = floatRange(Activation::None).high;
    } else if (kernel == SquaredError) {
        fields.input_channels =
            fields.output_channels / (prediction.rank() > 1 ? prediction.shape.front() : 1);
    } else {
        fields.input_channels = prediction.shape.empty() ? 1 : prediction.shape.back();
    }
    return wholePart(kernel, std::move(settings));
}

RowPart updatePart(const Tensor& weight, Optimizer optimizer) {
    return wholePart(optimizer == Optimizer::Adam ? PortableKernel::Adam : PortableKernel::Descend,
                     settingsForElements(weight));
}

}  // namespace arenascope
