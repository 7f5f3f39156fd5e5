#pragma once

#include "core/kernels/element_access.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/loop_nest.h"

// All loops here go upwards and read an element before they write its result, so the output may lie over an
// input of its size, at the same or a lower address.

namespace arenascope {

/// `function` is a copy, so that the compiler knows that no store changes what it captured.
template <typename In, typename Out, typename Function>
void mapRow(const In* input, Out* output, std::int64_t count, const Function function) {
    for (std::int64_t index = 0; index < count; ++index) {
        output[index] = static_cast<Out>(function(input[index]));
    }
}

template <typename In, typename Out, typename Function>
ForwardKernel mapKernel(const Function& function) {
    return {[function](const ForwardCall& call) {
        const auto output = viewAs<Out>(call.outputs[0]);
        mapRow(viewAs<In>(call.inputs[0]).data(), output.data(), std::ssize(output), function);
    }};
}

/// Flattened, because a long `function` would otherwise stay a call, and the loops scalar.
template <typename T, typename Function>
[[gnu::flatten]] void combineRow(const T* left, const T* right, T* output, const Loop row,
                                 const Function function) {
    if (row.steps[1] == 0) {
        mapRow(left, output, row.count,
               [function, fixed = *right](T value) { return function(value, fixed); });
    } else if (row.steps[0] == 0) {
        mapRow(right, output, row.count,
               [function, fixed = *left](T value) { return function(fixed, value); });
    } else {
        for (std::int64_t index = 0; index < row.count; ++index) {
            output[index] = static_cast<T>(function(left[index], right[index]));
        }
    }
}

/// Walks inputs 0 and 1 and the output, in this order.
LoopNest binaryNest(const Operands& operands);

/// A typed, vectorised kernel of two broadcast inputs.
template <typename T, typename Function>
ForwardKernel combineKernel(const Operands& operands, const Function& function) {
    return {[nest = binaryNest(operands), function](const ForwardCall& call) {
        nest.forEachRow([&](const Positions& at) {
            combineRow(&viewAs<T>(call.inputs[0])[at[0]], &viewAs<T>(call.inputs[1])[at[1]],
                       &viewAs<T>(call.outputs[0])[at[2]], nest.row(), function);
        });
    }};
}

/// The slower kernels for any type: on stored integers, and on real values.
ForwardKernel mapIntegers(const Operands& operands,
                          const std::function<std::int64_t(std::int64_t)>& function);
ForwardKernel mapReals(const Operands& operands, const std::function<double(double)>& function);
ForwardKernel combineIntegers(const Operands& operands,
                              const std::function<std::int64_t(std::int64_t, std::int64_t)>& function);
ForwardKernel combineReals(const Operands& operands, const std::function<double(double, double)>& function);

/// Maps narrow integers to stored values of the output, saturating; from 8 bits to 8 bits, through a table.
ForwardKernel mapQuantized(const Operands& operands,
                           const std::function<std::int32_t(std::int32_t)>& function);

}  // namespace arenascope
