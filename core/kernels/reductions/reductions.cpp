#include <bit>
#include <cmath>
#include <numeric>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/gradients.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

/// The input (position 0) beside the result (position 1) that each of its elements goes into.
struct Reduction {
    explicit Reduction(const Operands& operands)
        : nest(LoopNest::broadcast(operands.input().shape, {operands.input().shape, keptShape(operands)})),
          results(operands.output().elements()),
          terms(operands.input().elements() / std::max<std::int64_t>(results, 1)),
          divisor(operands.op->code == OpCode::MEAN ? terms : 1) {}

    static Shape keptShape(const Operands& operands) {
        Shape shape = operands.input().shape;
        const std::vector<bool> reduced = listedAxes(operands.input(1), shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            shape[axis] = reduced[axis] ? 1 : shape[axis];
        }
        return shape;
    }

    template <typename T, typename Sum>
    void addUp(const T* input, Sum* sums) const {
        std::fill_n(sums, results, Sum{});
        const Loop row = nest.row();
        nest.forEachRow([=](const Positions& at) {
            if (row.steps[1] == 0) {
                sums[at[1]] = std::accumulate(input + at[0], input + at[0] + row.count, sums[at[1]]);
            } else {
                std::transform(input + at[0], input + at[0] + row.count, sums + at[1], sums + at[1],
                               std::plus<Sum>());
            }
        });
    }

    LoopNest nest;
    std::int64_t results;
    std::int64_t terms;  ///< Of each result.
    std::int64_t divisor;
};

/// A reduction of any type, with a double or an int64 for each result in the workspace.
template <typename Wide>
ForwardKernel foldKernel(const Operands& operands, Wide start, const std::function<Wide(Wide, Wide)>& fold,
                         const std::function<Wide(Wide)>& finish = std::identity()) {
    if constexpr (std::integral<Wide>) {
        requireFitsInt64(operands.input());
    }
    const Reduction reduction(operands);
    const auto run = [=, input = ElementAccess(operands.input()),
                      output = ElementAccess(operands.output())](const ForwardCall& call) {
        const auto totals = viewAs<Wide>(call.workspace).first(reduction.results);
        std::ranges::fill(totals, start);
        reduction.nest.forEachElement([&](const Positions& at) {
            if constexpr (std::integral<Wide>) {
                totals[at[1]] = fold(totals[at[1]], input.integer(call.inputs[0], at[0]));
            } else {
                totals[at[1]] = fold(totals[at[1]], input.real(call.inputs[0], at[0]));
            }
        });
        for (std::int64_t index = 0; index < reduction.results; ++index) {
            if constexpr (std::integral<Wide>) {
                output.setInteger(call.outputs[0], index, finish(totals[index]));
            } else {
                output.setReal(call.outputs[0], index, finish(totals[index]));
            }
        }
    };
    return {run, Bytes(sizeof(Wide)) * reduction.results};
}

ForwardKernel prepareQuantizedTotal(const Operands& operands, const Reduction& reduction) {
    const AffineMap input(operands.input());
    const Requantizer output = totalRequantizer(operands, std::max<std::int64_t>(reduction.divisor, 1));
    return forNarrowType(operands.input().type, [&]<typename T>(T /*tag*/) {
        const auto run = [reduction, output,
                          offset = input.zeroPoint * reduction.terms](const ForwardCall& call) {
            std::int64_t* sums = viewAs<std::int64_t>(call.workspace).data();
            reduction.addUp(viewAs<T>(call.inputs[0]).data(), sums);
            mapRow(sums, viewAs<T>(call.outputs[0]).data(), reduction.results,
                   [&](std::int64_t sum) { return output(saturate<std::int32_t>(sum - offset)); });
        };
        return ForwardKernel{run, Bytes(sizeof(std::int64_t)) * reduction.results};
    });
}

ForwardKernel prepareTotal(const Operands& operands) {
    const Reduction reduction(operands);
    if (holdsQuantized(operands.input())) {
        return prepareQuantizedTotal(operands, reduction);
    }
    if (!isFloating(operands.input().type)) {
        return foldKernel<std::int64_t>(operands, 0, wrappedSum,
                                        [divisor = std::max<std::int64_t>(reduction.divisor, 1)](
                                            std::int64_t sum) { return sum / divisor; });
    }
    requireFloat32(operands.input());
    return {[reduction](const ForwardCall& call) {
        float* sums = viewAs<float>(call.outputs[0]).data();
        reduction.addUp(viewAs<float>(call.inputs[0]).data(), sums);
        mapRow(sums, sums, reduction.results,
               [divisor = static_cast<float>(reduction.divisor)](float sum) { return sum / divisor; });
    }};
}

BackwardKernel prepareTotalGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[reduction = Reduction(operands)](const BackwardCall& call) {
        if (call.inputGradients[0].values.empty()) {
            return;
        }
        const Loop& row = reduction.nest.row();
        const float share = 1 / static_cast<float>(reduction.divisor);
        reduction.nest.forEachRow([&](const Positions& at) {
            storeGradient(call.inputGradients[0], at[0], row.count,
                          [share, incoming = &call.outputGradient[at[1]], step = row.steps[1]](
                              std::int64_t index) { return incoming[index * step] * share; });
        });
    }};
}

/// Each factor is scaled by the same root of the output's scale, so that the product stays within 32 bits.
ForwardKernel prepareQuantizedProduct(const Operands& operands) {
    const AffineMap input(operands.input());
    const double terms = static_cast<double>(std::max<std::int64_t>(Reduction(operands).terms, 1));
    const Requantizer output(input.scale / std::pow(double{AffineMap(operands.output()).scale}, 1 / terms),
                             operands);
    constexpr std::int64_t noFactorYet = INT64_MAX;
    const auto multiply = [=](std::int64_t product, std::int64_t stored) -> std::int64_t {
        const std::int64_t factor = stored - input.zeroPoint;
        return product == noFactorYet ? factor : output.multiplier.applyWide(product * factor);
    };
    return foldKernel<std::int64_t>(operands, noFactorYet, multiply, [output](std::int64_t product) {
        return output.range.clamp(
            saturate<std::int32_t>(std::int64_t{output.multiplier.applyWide(product)} + output.zeroPoint));
    });
}

ForwardKernel prepareProductOfAll(const Operands& operands) {
    if (holdsQuantized(operands.input())) {
        return prepareQuantizedProduct(operands);
    }
    return isFloating(operands.input().type) ? foldKernel<double>(operands, 1, std::multiplies<>())
                                             : foldKernel<std::int64_t>(operands, 1, wrappedProduct);
}

/// For values that are compared as they are stored.
template <typename T, typename Prefers>
ForwardKernel extremeKernel(const Operands& operands, T start) {
    return {[nest = Reduction(operands).nest, start](const ForwardCall& call) {
        const auto pick = [](T best, T value) { return Prefers()(value, best) ? value : best; };
        const std::span<T> results = viewAs<T>(call.outputs[0]);
        std::ranges::fill(results, start);
        nest.forEachRow([&](const Positions& at) {
            const T* values = &viewAs<T>(call.inputs[0])[at[0]];
            if (nest.row().steps[1] != 0) {
                std::transform(&results[at[1]], &results[at[1]] + nest.row().count, values, &results[at[1]],
                               pick);
            } else if constexpr (std::is_integral_v<T>) {
                results[at[1]] = std::accumulate(values, values + nest.row().count, results[at[1]], pick);
            } else {
                results[at[1]] = std::reduce(values, values + nest.row().count, results[at[1]], pick);
            }
        });
    }};
}

/// Of booleans, the largest is ANY and the smallest is ALL.
ForwardKernel prepareExtremeOfAll(const Operands& operands) {
    const bool largest = operands.op->code == OpCode::REDUCE_MAX || operands.op->code == OpCode::REDUCE_ANY;
    const auto pick = [largest](auto left, auto right) {
        return largest ? std::max(left, right) : std::min(left, right);
    };
    const Tensor& input = operands.input();
    if (input.type == ElementType::Float32) {
        return largest ? extremeKernel<float, std::greater<>>(operands, -HUGE_VALF)
                       : extremeKernel<float, std::less<>>(operands, HUGE_VALF);
    }
    if (input.type == ElementType::Int8 && input.quantization == operands.output().quantization &&
        input.quantization.scales.size() <= 1) {
        return largest ? extremeKernel<std::int8_t, std::greater<>>(operands, INT8_MIN)
                       : extremeKernel<std::int8_t, std::less<>>(operands, INT8_MAX);
    }
    if (isFloating(input.type) || holdsQuantized(input)) {
        return foldKernel<double>(operands, largest ? -HUGE_VAL : HUGE_VAL, pick);
    }
    const std::int64_t lowest = input.type == ElementType::Bool ? 0 : INT64_MIN;
    return foldKernel<std::int64_t>(operands, largest ? lowest : INT64_MAX, pick);
}

}  // namespace

KernelRows reductionKernels() {
    using enum OpCode;
    constexpr std::string_view types = "float32, int8, uint8, int16, int32, int64";
    return {
        {MEAN, {prepareTotal, prepareTotalGradient, types}},
        {SUM, {prepareTotal, prepareTotalGradient, types}},
        {REDUCE_PROD, {prepareProductOfAll, nullptr, types}},
        {REDUCE_MAX, {prepareExtremeOfAll, nullptr, types}},
        {REDUCE_MIN, {prepareExtremeOfAll, nullptr, types}},
        {REDUCE_ANY, {prepareExtremeOfAll, nullptr, "bool"}},
        {REDUCE_ALL, {prepareExtremeOfAll, nullptr, "bool"}},
    };
}

}  // namespace arenascope
