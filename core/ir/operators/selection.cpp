#include "core/ir/operators/selection.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

TensorPart wholeOf(const Shape& shape) {
    TensorPart whole{{}, shape};
    for (const std::int32_t size : shape) {
        whole.axes.push_back({.count = size});
    }
    return whole;
}

TensorPart sliceSelection(const Operands& operands) {
    TensorPart part = wholeOf(operands.input().shape);
    const Integers begins = parameterValues(operands.input(1), "the beginning", std::ssize(part.shape));
    const Integers sizes = parameterValues(operands.input(2), "the size", std::ssize(part.shape));
    for (std::size_t axis = 0; axis < part.shape.size(); ++axis) {
        const std::int64_t left = part.shape[axis] - begins[axis];
        const std::int64_t count = sizes[axis] == -1 ? left : sizes[axis];
        require(begins[axis] >= 0 && count >= 0 && count <= left,
                "a slice of {} from position {} leaves dimension {}, of size {}", sizes[axis], begins[axis],
                axis, part.shape[axis]);
        part.axes[axis] = {begins[axis], count};
        part.shape[axis] = toDimension(count);
    }
    return part;
}

/// Python's slice begin:end:step, where a bound may be left out.
AxisRange pythonSlice(std::int64_t size, std::optional<std::int64_t> begin, std::optional<std::int64_t> end,
                      std::int64_t step) {
    require(step != 0, "a stride is zero");
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = size + lowest;
    const auto position = [&](std::optional<std::int64_t> bound, bool atLowest) {
        const std::int64_t unbounded = atLowest ? lowest : highest;
        return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : unbounded;
    };
    const std::int64_t start = position(begin, step > 0);
    const std::int64_t distance = (position(end, step < 0) - start) * (step > 0 ? 1 : -1);
    const std::int64_t count = distance <= 0 ? 0 : 1 + (distance - 1) / std::abs(step);
    return {count == 0 ? 0 : start, count, count > 1 ? step : 1};
}

TensorPart stridedSelection(const Operands& operands) {
    const Shape& input = operands.input().shape;
    const OperatorOptions& options = operands.options();
    const std::int64_t entries = operands.input(1).elements();
    require(entries < 32, "it has {} slice entries, more than its masks have bits", entries);
    const Integers begins = integerValues(operands.input(1));
    const Integers ends = integerValues(operands.input(2));
    const Integers steps = parameterValues(operands.input(3), "the strides", entries);
    requireElements(operands.input(2), "the end", entries);
    TensorPart part;
    const auto takeWhole = [&](std::int64_t dimensionsLeft) {
        while (std::ssize(part.axes) + dimensionsLeft < std::ssize(input)) {
            part.shape.push_back(input[part.axes.size()]);
            part.axes.push_back({.count = part.shape.back()});
        }
    };
    for (int entry = 0; entry < entries; ++entry) {
        const auto has = [entry](std::int32_t mask) { return (mask >> entry & 1) != 0; };
        if (has(options.ellipsisMask)) {
            const std::uint32_t later = (1U << entries) - (2U << entry);
            takeWhole(std::popcount(later & ~static_cast<std::uint32_t>(options.newAxisMask)));
            continue;
        }
        if (has(options.newAxisMask)) {
            part.shape.push_back(1);
            continue;
        }
        require(part.axes.size() < input.size(), "it slices more dimensions than the input's {}",
                input.size());
        const std::int64_t size = input[part.axes.size()];
        const auto bounded = [](std::int64_t bound) {
            return std::clamp<std::int64_t>(bound, INT32_MIN, INT32_MAX);
        };
        const std::int64_t begin = bounded(begins[entry]);
        if (has(options.shrinkAxisMask)) {
            const std::int64_t index = has(options.beginMask) ? 0 : begin;
            require(index >= -size && index < size, "index {} is outside a dimension of size {}", index,
                    size);
            part.axes.push_back({index < 0 ? index + size : index, 1});
            continue;
        }
        const std::int64_t end = bounded(ends[entry]) + (options.endIsOffset ? begin : 0);
        part.axes.push_back(pythonSlice(size, has(options.beginMask) ? std::nullopt : std::optional(begin),
                                        has(options.endMask) ? std::nullopt : std::optional(end),
                                        steps[entry]));
        part.shape.push_back(toDimension(part.axes.back().count));
    }
    takeWhole(0);
    return part;
}

TensorPart reversedSelection(const Operands& operands) {
    TensorPart part = wholeOf(operands.input().shape);
    const std::vector<bool> reversed = listedAxes(operands.input(1), part.shape.size());
    for (std::size_t axis = 0; axis < reversed.size(); ++axis) {
        part.axes[axis] = pythonSlice(part.shape[axis], {}, {}, reversed[axis] ? -1 : 1);
    }
    return part;
}

/// One of `sizes` may be -1, for what the others leave.
std::vector<TensorPart> consecutiveParts(const Shape& whole, std::size_t axis, Integers sizes) {
    if (const auto free = std::ranges::find(sizes, -1); free != sizes.end()) {
        *free = whole[axis] - std::reduce(sizes.begin(), sizes.end()) - 1;
    }
    require(std::reduce(sizes.begin(), sizes.end()) == whole[axis],
            "its {} parts do not make up a dimension of size {}", sizes.size(), whole[axis]);
    std::vector<TensorPart> parts(sizes.size(), wholeOf(whole));
    std::int64_t start = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        parts[index].axes[axis] = {start, sizes[index]};
        parts[index].shape[axis] = toDimension(sizes[index]);
        start += sizes[index];
    }
    return parts;
}

std::vector<TensorPart> splitSelections(const Operands& operands) {
    const OpCode code = operands.op->code;
    const Shape& whole = operands.input(selectedSlot(code)).shape;
    const std::int64_t count = std::ssize(operands.outputs);
    if (code == OpCode::SPLIT_V) {
        return consecutiveParts(whole, axisValue(operands.input(2), whole.size()),
                                parameterValues(operands.input(1), "the list of sizes", count));
    }
    if (code == OpCode::SPLIT) {
        const std::size_t axis = axisValue(operands.input(0), whole.size());
        return consecutiveParts(whole, axis, Integers(count, whole[axis] / std::max<std::int64_t>(count, 1)));
    }
    const std::size_t axis = normalAxis(operands.options().axis, whole.size());
    std::vector<TensorPart> parts = consecutiveParts(whole, axis, Integers(count, 1));
    for (TensorPart& part : parts) {
        part.shape.erase(part.shape.begin() + axis);
    }
    return parts;
}

Assembly joinedAssembly(const Operands& operands) {
    const bool stacks = operands.op->code == OpCode::PACK;
    const Shape& first = operands.input().shape;
    // TFLite joins scalars as it does vectors of one element.
    const bool addsAxis = stacks || first.empty();
    const std::size_t axis = normalAxis(operands.options().axis, first.size() + (addsAxis ? 1 : 0));
    const Shape before = subShape(first, 0, axis);
    const Shape after = subShape(first, addsAxis ? axis : axis + 1);
    Assembly assembly;
    std::int64_t length = 0;
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const Shape& shape = operands.input(slot).shape;
        const std::int32_t size = addsAxis || axis >= shape.size() ? 1 : shape[axis];
        const Shape part = joinShapes({before, {size}, after});
        if (shape != (addsAxis ? first : part)) {
            fail("input {} has the shape {}, which does not go with input 0's {}", slot, shapeText(shape),
                 shapeText(first));
        }
        assembly.parts.push_back(wholeOf(part).axes);
        assembly.parts.back()[axis].start = length;
        length += size;
    }
    assembly.shape = joinShapes({before, {toDimension(length)}, after});
    return assembly;
}

Assembly paddedAssembly(const Operands& operands) {
    TensorPart inside = wholeOf(operands.input().shape);
    const Integers widths = parameterValues(operands.input(1), "the paddings", 2 * std::ssize(inside.shape));
    for (std::size_t axis = 0; axis < inside.shape.size(); ++axis) {
        const std::int64_t before = widths[2 * axis];
        const std::int64_t after = widths[2 * axis + 1];
        require(before >= 0 && after >= 0, "the paddings of dimension {} are {} and {}", axis, before, after);
        inside.axes[axis].start = before;
        inside.shape[axis] = toDimension(before + inside.shape[axis] + after);
    }
    return {inside.shape, {inside.axes}};
}

}  // namespace

std::size_t selectedSlot(OpCode code) {
    return code == OpCode::SPLIT ? 1 : 0;
}

std::vector<TensorPart> selections(const Operands& operands) {
    switch (operands.op->code) {
        case OpCode::SLICE: return {sliceSelection(operands)};
        case OpCode::STRIDED_SLICE: return {stridedSelection(operands)};
        case OpCode::REVERSE_V2: return {reversedSelection(operands)};
        default: return splitSelections(operands);
    }
}

Assembly assemblyOf(const Operands& operands) {
    const OpCode code = operands.op->code;
    return code == OpCode::CONCATENATION || code == OpCode::PACK ? joinedAssembly(operands)
                                                                 : paddedAssembly(operands);
}

}  // namespace arenascope
