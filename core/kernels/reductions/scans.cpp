#include <cmath>
#include <utility>

#include "core/kernels/element_access.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/workspace_layout.h"

// The operators that look at one line of elements at a time, along one axis.

namespace arenascope {
namespace {

AxisSplit aboutGivenAxis(const Operands& operands) {
    return {operands.input().shape, axisValue(operands.input(1), operands.input().shape.size())};
}

/// Calls `visit(line, first)` with each line's number and the index of its first element.
template <typename Visit>
void forEachLine(const AxisSplit& split, const Visit& visit) {
    for (std::int64_t line = 0; line < split.outer * split.inner; ++line) {
        visit(line, line / split.inner * split.length * split.inner + line % split.inner);
    }
}

/// The first of equal values wins. `valueAt(data, index)` reads the input.
template <typename Read>
ForwardKernel extremePositionKernel(const Operands& operands, const Read& valueAt) {
    return {[split = aboutGivenAxis(operands), sign = operands.op->code == OpCode::ARG_MAX ? 1 : -1, valueAt,
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        forEachLine(split, [&](std::int64_t line, std::int64_t first) {
            std::int64_t best = 0;
            auto extreme = sign * valueAt(call.inputs[0], first);
            for (std::int64_t step = 1; step < split.length; ++step) {
                const auto value = sign * valueAt(call.inputs[0], first + step * split.inner);
                best = value > extreme ? step : best;
                extreme = std::max(extreme, value);
            }
            output.setInteger(call.outputs[0], line, best);
        });
    }};
}

ForwardKernel prepareExtremePosition(const Operands& operands) {
    require(operands.input().elements() > 0, "the axis is empty, so there is no position to choose");
    if (operands.input().type == ElementType::Float32) {
        return extremePositionKernel(
            operands, [](ConstData data, std::int64_t index) { return viewAs<float>(data)[index]; });
    }
    return extremePositionKernel(
        operands, [input = ElementAccess(operands.input())](ConstData data, std::int64_t index) {
            return input.number(data, index);
        });
}

template <typename T>
ForwardKernel runningSumKernel(const Operands& operands) {
    return {[split = aboutGivenAxis(operands), exclusive = operands.options().exclusive,
             reverse = operands.options().reverse](const ForwardCall& call) {
        forEachLine(split, [&](std::int64_t /*line*/, std::int64_t first) {
            T sum = 0;
            for (std::int64_t step = 0; step < split.length; ++step) {
                const std::int64_t index = first + (reverse ? split.length - 1 - step : step) * split.inner;
                const T before = std::exchange(sum, sum + viewAs<T>(call.inputs[0])[index]);
                viewAs<T>(call.outputs[0])[index] = exclusive ? before : sum;
            }
        });
    }};
}

/// Unsigned sums wrap, and have the same bits.
ForwardKernel prepareRunningSum(const Operands& operands) {
    switch (operands.input().type) {
        case ElementType::Float32: return runningSumKernel<float>(operands);
        case ElementType::Int32: return runningSumKernel<std::uint32_t>(operands);
        case ElementType::Int64: return runningSumKernel<std::uint64_t>(operands);
        default: failForType(operands.input().type);
    }
}

/// Equal values keep their order; NaN comes last.
ForwardKernel prepareTopValues(const Operands& operands) {
    const AxisSplit split(operands.input().shape, operands.input().shape.size() - 1);
    WorkspaceLayout layout;
    const auto ranking = layout.reserve<std::pair<double, std::int64_t>>(split.length);
    const auto run = [split, ranking, kept = operands.output().shape.back(),
                      width = elementWidth(operands.input()), input = ElementAccess(operands.input()),
                      positions = ElementAccess(operands.output(1))](const ForwardCall& call) {
        const auto ranked = ranking.in(call.workspace);
        forEachLine(split, [&](std::int64_t line, std::int64_t first) {
            for (std::int64_t step = 0; step < split.length; ++step) {
                const double value = input.number(call.inputs[0], first + step);
                ranked[step] = {std::isnan(value) ? HUGE_VAL : -value, step};
            }
            std::partial_sort(ranked.begin(), ranked.begin() + kept, ranked.end());
            for (std::int64_t place = 0; place < kept; ++place) {
                moveElements(call.inputs[0], first + ranked[place].second, call.outputs[0],
                             line * kept + place, 1, width);
                positions.setInteger(call.outputs[1], line * kept + place, ranked[place].second);
            }
        });
    };
    return {run, layout.size()};
}

}  // namespace

KernelRows scanKernels() {
    using enum OpCode;
    constexpr std::string_view numbers = "float32, int8, uint8, int16, int32, int64";

    return {
        {ARG_MAX, {prepareExtremePosition, nullptr, numbers}},
        {ARG_MIN, {prepareExtremePosition, nullptr, numbers}},
        {CUMSUM, {prepareRunningSum, nullptr, "float32, int32, int64"}},
        {TOPK_V2, {prepareTopValues, nullptr, numbers}},
    };
}

}  // namespace arenascope
