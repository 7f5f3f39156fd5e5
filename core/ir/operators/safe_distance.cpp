// How close an output may come to its input, for a kernel that writes the output from its start to its end.

#include "core/ir/operator_rules.h"
#include "core/ir/operators/selection.h"
#include "core/ir/operators/window_geometry.h"

namespace arenascope {
namespace {

/// Each output row must end below the first input row that it reads. That gap is concave in the row number,
/// so it is widest at an end, or where the window leaves the padding.
std::optional<Bytes> rowWindowDistance(const Operands& operands) {
    const WindowGeometry geometry = windowGeometry(operands);
    if (geometry.batches != 1 || operands.output().elements() == 0) {
        return std::nullopt;
    }
    const WindowAxis& rows = geometry.rows;
    const Bytes inputRow = operands.input().size() / rows.input;
    const Bytes outputRow = operands.output().size() / rows.output;
    const std::int64_t lastPadded = rows.padding / rows.stride;
    Bytes distance;
    for (const std::int64_t candidate : {std::int64_t{0}, lastPadded, lastPadded + 1, rows.output - 1}) {
        const std::int64_t row = std::min(candidate, rows.output - 1);
        distance =
            std::max(distance, outputRow * (row + 1) - inputRow * std::max<std::int64_t>(rows.start(row), 0));
    }
    return distance;
}

/// An output of wider elements gains on its input with each one, so it needs the whole difference as a lead.
std::optional<Bytes> elementwiseDistance(const Operands& operands, const Tensor& read) {
    const Tensor& made = operands.output();
    if (read.elements() != made.elements()) {
        return std::nullopt;
    }
    if (read.size() == made.size()) {
        return 0_B;
    }
    // A compiler may reorder the loads and stores of two different types, unless one of them is a byte.
    const bool converts = operands.op->code == OpCode::QUANTIZE || operands.op->code == OpCode::DEQUANTIZE;
    return converts && std::min(bitsOf(read.type), bitsOf(made.type)) == 8
               ? std::optional(std::max(made.size() - read.size(), 0_B))
               : std::nullopt;
}

/// Padding moves each element further up than the one before, so the last one decides.
Bytes padDistance(const Operands& operands) {
    const Assembly assembly = assemblyOf(operands);
    std::int64_t lastPosition = 0;
    for (std::size_t axis = 0; axis < assembly.shape.size(); ++axis) {
        const AxisRange& range = assembly.parts.front()[axis];
        lastPosition = lastPosition * assembly.shape[axis] + range.start + range.count - 1;
    }
    const Tensor& read = operands.input();
    return sizeOf(read.type, {}) * (lastPosition + 1 - read.elements());
}

std::optional<Bytes> orderedCopyDistance(const Operands& operands, const OperatorRule& rule) {
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const bool parameter = (rule.shapeInputs >> slot & 1U) != 0;
        if (parameter && !(operands.hasInput(slot) && operands.input(slot).isConstant())) {
            return std::nullopt;
        }
    }
    if (bitsOf(operands.input().type) < 8 || operands.input().elements() == 0) {
        return std::nullopt;
    }
    if (operands.op->code == OpCode::PAD || operands.op->code == OpCode::PADV2) {
        return padDistance(operands);
    }
    // A slice only moves elements down, unless it steps backwards.
    const bool forwards = std::ranges::all_of(selections(operands).front().axes,
                                              [](const AxisRange& range) { return range.step > 0; });
    return forwards ? std::optional(0_B) : std::nullopt;
}

}  // namespace

std::optional<Bytes> safeDistance(const Operands& operands, std::size_t slot) {
    const OperatorRule* rule = ruleFor(operands.op->code);
    if (rule == nullptr || rule->sharing == Sharing::Never || !operands.hasInput(slot)) {
        return std::nullopt;
    }
    const Tensor& read = operands.input(slot);
    if (read.dynamic || operands.output().dynamic || (slot != 0 && rule->sharing != Sharing::Elementwise)) {
        return std::nullopt;
    }
    switch (rule->sharing) {
        case Sharing::RowWindow: return rowWindowDistance(operands);
        case Sharing::OrderedCopy: return orderedCopyDistance(operands, *rule);
        default: return elementwiseDistance(operands, read);
    }
}

}  // namespace arenascope
