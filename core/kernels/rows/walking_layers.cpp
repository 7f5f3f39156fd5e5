#include <map>

#include "core/base/error.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/element_access.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

// The layers that walk through their operands in nested loops: copies, and arithmetic with broadcasting.

/// Positions 0 and 1 of a walk are the inputs'.
constexpr std::size_t madePosition = 2;

/// In elements, with a loop for each dimension.
struct Walk {
    std::vector<Loop> loops;
    Positions start{};
    std::vector<std::int32_t> slots;  ///< Of its inputs.
};

/// For a walk of `partLoops` or the like, with the output at position 1.
Walk copyingWalk(PartLoops part, std::int32_t slot) {
    for (Loop& loop : part.loops) {
        std::swap(loop.steps[1], loop.steps[madePosition]);
    }
    std::swap(part.start[1], part.start[madePosition]);
    return {std::move(part.loops), part.start, {slot}};
}

RowLayer layerWithRowsOf(const Tensor& output, std::optional<std::size_t> rowAxis, const Shape& shape) {
    const std::int32_t rows = rowAxis ? shape[*rowAxis] : 1;
    return {.rows = rows, .rowSize = output.size() / rows};
}

/// A copy walks in bytes, and moves as many at once as lie together in both operands.
std::vector<Loop> loopsOfCopy(std::vector<Loop> loops, std::int64_t width, as_layer& fields) {
    for (Loop& loop : loops) {
        std::ranges::transform(loop.steps, loop.steps.begin(),
                               [&](std::int64_t step) { return step * width; });
    }
    loops.push_back({width, {1, 0, 1}});
    const LoopNest nest(loops);
    loops = nest.outer();
    const bool isTogether = nest.row().steps[0] == 1 && nest.row().steps[madePosition] == 1;
    fields.input_channels = isTogether ? static_cast<std::int32_t>(nest.row().count) : 1;
    if (!isTogether) {
        loops.push_back(nest.row());
    }
    return loops;
}

void addWalk(RowLayer& layer, PortableKernel kernel, Walk walk, std::optional<std::size_t> rowAxis,
             Bytes element, KernelSettings settings) {
    Loop rowLoop = rowAxis ? std::exchange(walk.loops[*rowAxis], Loop()) : Loop();
    if (rowLoop.count == 1) {
        rowLoop.steps = {};
    }
    const std::int64_t rowElements = layer.rowSize.value / element.value;
    const auto firstRow = static_cast<std::int32_t>(walk.start[madePosition] / rowElements);
    RowPart part{kernel, {firstRow, static_cast<std::int32_t>(firstRow + rowLoop.count)}};
    Loop origin{.steps = {0, 0, walk.start[madePosition] % rowElements}};
    for (std::size_t at = 0; at < walk.slots.size(); ++at) {
        // A row reads the elements from `below` under its start to `above` over it.
        std::int64_t below = 0;
        std::int64_t above = 0;
        for (const Loop& loop : walk.loops) {
            (loop.steps[at] < 0 ? below : above) += (loop.count - 1) * std::abs(loop.steps[at]);
        }
        origin.steps[at] = below;
        const RowReach reach{.stride = static_cast<std::int32_t>(rowLoop.steps[at]),
                             .span = static_cast<std::int32_t>(below + above + 1)};
        part.sources.push_back({walk.slots[at], reach, reach.rowsRead({0, part.rows.count()}).end, element,
                                element * (walk.start[at] - below)});
    }

    std::vector<Loop> inner;
    if (kernel == PortableKernel::Copy) {
        inner = loopsOfCopy(walk.loops, element.value, settings.fields);
        for (Loop* loop : {&origin, &rowLoop}) {
            std::ranges::transform(loop->steps, loop->steps.begin(),
                                   [&](std::int64_t step) { return step * element.value; });
        }
    } else {
        const LoopNest nest(walk.loops);
        inner = nest.outer();
        inner.push_back(nest.row());
    }
    setLoops(settings, origin, rowLoop, inner);
    part.settings = std::make_shared<const KernelSettings>(std::move(settings));
    layer.parts.push_back(std::move(part));
}

/// For a walk that fills the output in order.
RowLayer gatheringLayer(const Tensor& output, const Walk& walk) {
    Shape counts(walk.loops.size());
    std::ranges::transform(walk.loops, counts.begin(),
                           [](const Loop& loop) { return static_cast<std::int32_t>(loop.count); });
    require(elementCount(counts) == output.elements(), "its output has the wrong shape");
    std::optional<std::size_t> rowAxis = rowAxisOf(counts);
    if (rowAxis && walk.loops[*rowAxis].steps[0] < 0) {
        rowAxis.reset();
    }
    RowLayer layer = layerWithRowsOf(output, rowAxis, counts);
    addWalk(layer, PortableKernel::Copy, walk, rowAxis, sizeOf(output.type, {}), {});
    return layer;
}

void addFilling(RowLayer& layer, const Operands& operands) {
    const Tensor& output = operands.output();
    require(!operands.hasInput(2) || !operands.input(2).data.empty(), "its padding value is no constant");
    KernelSettings settings{.weights = operands.hasInput(2) ? Table::of(operands.input(2))
                                                            : Table::of(output.type, zeroElement(output))};
    settings.fields.input_channels = static_cast<std::int32_t>(elementWidth(output));
    settings.fields.output_channels = static_cast<std::int32_t>(layer.rowSize.value);
    layer.parts.push_back({PortableKernel::Fill,
                           {0, layer.rows},
                           {},
                           std::make_shared<const KernelSettings>(std::move(settings))});
}

KernelSettings quantizedCombinationSettings(const Lowering& lowering) {
    const Operands& operands = lowering.operands;
    const OpCode code = operands.op->code;
    KernelSettings settings = lowering.outputSettings();
    as_layer& fields = settings.fields;
    if (code == OpCode::ADD || code == OpCode::SUB || code == OpCode::SQUARED_DIFFERENCE) {
        const bool squares = code == OpCode::SQUARED_DIFFERENCE;
        const CommonScale common(operands, squares ? 7 : 20);
        fields.input = {common.left.zeroPoint, common.left.multiplier.mantissa, common.left.multiplier.shift};
        fields.other = {common.right.zeroPoint, common.right.multiplier.mantissa,
                        common.right.multiplier.shift};
        fields.output =
            scaleOf(squares ? squareRequantizer(common, operands) : sumRequantizer(common, operands));
    } else if (code == OpCode::MUL || code == OpCode::PRELU) {
        fields.output = scaleOf(productRequantizer(operands));
        if (code == OpCode::PRELU) {
            fields.other = std::exchange(fields.output, scaleOf(rescaled(operands)));
        }
        fields.input.zero = AffineMap(operands.input(0)).zeroPoint;
        fields.other.zero = AffineMap(operands.input(1)).zeroPoint;
    }
    return settings;
}

}  // namespace

RowLayer copyingLayer(const Tensor& tensor, std::int32_t slot) {
    return gatheringLayer(tensor,
                          {broadcastLoops(tensor.shape, {tensor.shape, {}, tensor.shape}), {}, {slot}});
}

RowLayer lowerSelection(const Lowering& lowering) {
    const Operands& operands = lowering.operands;
    const std::size_t slot = selectedSlot(operands.op->code);
    const TensorPart part = selections(operands).at(lowering.outputSlot);
    return gatheringLayer(
        operands.output(lowering.outputSlot),
        copyingWalk(partLoops(operands.input(slot).shape, part.axes, 0), static_cast<std::int32_t>(slot)));
}

std::vector<Loop> transposingLoops(const Operands& operands) {
    const Shape& output = operands.output().shape;
    const Integers strides = stridesOf(operands.input().shape);
    const Integers order = integerValues(operands.input(1));
    std::vector<Loop> loops = broadcastLoops(output, {{}, output});
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        loops.at(axis).steps[0] = strides[normalAxis(order[axis], order.size())];
    }
    return loops;
}

RowLayer lowerTranspose(const Lowering& lowering) {
    return gatheringLayer(lowering.operands.output(),
                          copyingWalk({transposingLoops(lowering.operands), {}}, 0));
}

RowLayer lowerAssembly(const Lowering& lowering) {
    const Operands& operands = lowering.operands;
    const Tensor& output = operands.output();
    require(operands.options().activation == Activation::None, "it has a fused activation");
    const Assembly assembly = assemblyOf(operands);
    const std::optional<std::size_t> rowAxis = rowAxisOf(assembly.shape);
    RowLayer layer = layerWithRowsOf(output, rowAxis, assembly.shape);
    const bool pads = operands.op->code == OpCode::PAD || operands.op->code == OpCode::PADV2;
    if (pads && operands.input().elements() < output.elements()) {
        addFilling(layer, operands);
    }
    for (std::int32_t slot = 0; slot < std::ssize(assembly.parts); ++slot) {
        const Tensor& input = operands.input(slot);
        require(pads || !holdsQuantized(input) || !holdsQuantized(output) ||
                    AffineMap(input) == AffineMap(output),
                "its inputs have other scales than its output");
        addWalk(layer, PortableKernel::Copy,
                copyingWalk(partLoops(assembly.shape, assembly.parts[slot], 1), slot), rowAxis,
                sizeOf(output.type, {}), {});
    }
    return layer;
}

RowLayer lowerCombination(const Lowering& lowering) {
    using enum OpCode;
    using enum PortableKernel;
    const Operands& operands = lowering.operands;
    const Tensor& output = operands.output();
    for (const std::int32_t slot : {0, 1}) {
        const Tensor& other = operands.input(1 - slot);
        if (bitsOf(output.type) == 8 && operands.input(slot).type == output.type && other.elements() == 1 &&
            !other.data.empty() && holdsQuantized(output)) {
            return lookUpLayer(lowering, slot);
        }
    }
    static const std::map<OpCode, std::pair<PortableKernel, PortableKernel>> kernels{
        {ADD, {AddS8, AddF32}},
        {SUB, {SubtractS8, SubtractF32}},
        {MUL, {MultiplyS8, MultiplyF32}},
        {DIV, {DivideF32, DivideF32}},
        {MAXIMUM, {MaximumS8, MaximumF32}},
        {MINIMUM, {MinimumS8, MinimumF32}},
        {PRELU, {PreluS8, PreluF32}},
        {SQUARED_DIFFERENCE, {SquaredDifferenceS8, SquaredDifferenceF32}}};
    const auto [quantized, real] = kernels.at(operands.op->code);
    const PortableKernel kernel = lowering.kernelByType(quantized, real);
    const bool isReal = output.type == ElementType::Float32;
    require(operands.input(1).type == output.type, "its inputs have different types");
    require(isReal || kernel != DivideF32, "it divides int8 values by more than one constant");
    const std::optional<std::size_t> rowAxis = rowAxisOf(output.shape);
    RowLayer layer = layerWithRowsOf(output, rowAxis, output.shape);
    const Walk walk{
        broadcastLoops(output.shape, {operands.input(0).shape, operands.input(1).shape, output.shape}),
        {},
        {0, 1}};
    addWalk(layer, kernel, walk, rowAxis, sizeOf(output.type, {}),
            isReal ? lowering.outputSettings() : quantizedCombinationSettings(lowering));
    return layer;
}

}  // namespace arenascope
