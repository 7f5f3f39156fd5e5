#include "core/ir/operators/operand_checks.h"
#include "core/kernels/activation.h"
#include "core/kernels/element_access.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/recurrent/recurrent_operands.h"

// Each filter of an SVDF turns the input into one feature, remembers its last few features, and weighs those.
// A unit adds up `rank` filters.

namespace arenascope {
namespace {

enum SvdfSlot : std::uint8_t { FeatureWeights = 1, TimeWeights, UnitBias, Memories };

struct SvdfSizes {
    explicit SvdfSizes(const Operands& operands)
        : batches(operands.input().shape[0]),
          features(operands.input().shape[1]),
          units(operands.output().shape[1]),
          rank(operands.options().svdfRank),
          memory(operands.input(TimeWeights).shape[1]) {}

    /// Forgets the filter's oldest feature, and gives its memory with the new one last.
    template <typename T>
    std::span<const T> remember(MutableData state, std::int64_t batch, std::int64_t filter, T feature) const {
        const std::span<T> kept = rowOf(viewAs<T>(state), batch * units * rank + filter, memory);
        std::shift_left(kept.begin(), kept.end(), 1);
        kept.back() = feature;
        return kept;
    }

    std::int64_t batches;
    std::int64_t features;
    std::int64_t units;
    std::int64_t rank;
    std::int64_t memory;
};

ForwardKernel prepareFloatSvdf(const Operands& operands) {
    requireState(operands, Memories, {ElementType::Float32});
    const FloatInputs inputs(operands);
    const auto run = [inputs, sizes = SvdfSizes(operands),
                      activation = operands.options().activation](const ForwardCall& call) {
        for (std::int64_t batch = 0; batch < sizes.batches; ++batch) {
            const auto input = rowOf(inputs.at(call, 0), batch, sizes.features);
            const auto output = rowOf(viewAs<float>(call.outputs[0]), batch, sizes.units);
            startFromBias(output, inputs.at(call, UnitBias));
            for (std::int64_t filter = 0; filter < sizes.units * sizes.rank; ++filter) {
                const float feature =
                    dotProduct(input, rowOf(inputs.at(call, FeatureWeights), filter, sizes.features));
                output[filter / sizes.rank] +=
                    dotProduct(sizes.remember(call.state[Memories], batch, filter, feature),
                               rowOf(inputs.at(call, TimeWeights), filter, sizes.memory));
            }
            std::ranges::transform(output, output.begin(),
                                   [&](float sum) { return activate(activation, sum); });
        }
    };
    return {.run = run, .packed = inputs.packed()};
}

/// The output's range stands for the fused activation, as in TFLite and TFLite Micro.
template <typename State>
ForwardKernel prepareIntegerSvdf(const Operands& operands) {
    requireType(operands.input(FeatureWeights), "the feature weight tensor", {ElementType::Int8});
    requireType(operands.input(TimeWeights), "the time weight tensor", {operands.input(Memories).type});
    requireScale(operands.input(TimeWeights), "the time weight tensor");
    if (operands.hasInput(UnitBias)) {
        requireType(operands.input(UnitBias), "the bias", {ElementType::Int32});
    }
    const AffineMap input(operands.input());
    const AffineMap state(operands.input(Memories));
    const AffineMap output(operands.output());
    const QuantizedMultiplier toState(input.scale * AffineMap(operands.input(FeatureWeights)).scale /
                                      state.scale);
    const QuantizedMultiplier toOutput(state.scale * AffineMap(operands.input(TimeWeights)).scale /
                                       output.scale);
    return {[=, sizes = SvdfSizes(operands)](const ForwardCall& call) {
        const auto bias = viewAs<std::int32_t>(call.inputs[UnitBias]);
        for (std::int64_t index = 0; index < sizes.batches * sizes.units; ++index) {
            const std::int64_t batch = index / sizes.units;
            const std::int64_t unit = index % sizes.units;
            std::int32_t sum = bias.empty() ? 0 : bias[unit];
            for (std::int64_t filter = unit * sizes.rank; filter < (unit + 1) * sizes.rank; ++filter) {
                const std::int64_t product = integerDotProduct(
                    rowOf(viewAs<std::int8_t>(call.inputs[0]), batch, sizes.features), input.zeroPoint,
                    rowOf(viewAs<std::int8_t>(call.inputs[FeatureWeights]), filter, sizes.features));
                const auto feature = saturate<State>(wrappingAdd(toState.apply(product), state.zeroPoint));
                sum = wrappingAdd(
                    sum, integerDotProduct(
                             sizes.remember(call.state[Memories], batch, filter, feature), state.zeroPoint,
                             rowOf(viewAs<State>(call.inputs[TimeWeights]), filter, sizes.memory)));
            }
            viewAs<std::int8_t>(call.outputs[0])[index] =
                saturate<std::int8_t>(wrappingAdd(toOutput.apply(sum), output.zeroPoint));
        }
    }};
}

ForwardKernel prepareSvdf(const Operands& operands) {
    if (operands.input().type != ElementType::Int8) {
        return prepareFloatSvdf(operands);
    }
    requireState(operands, Memories, {ElementType::Int16, ElementType::Int8});
    return operands.input(Memories).type == ElementType::Int16 ? prepareIntegerSvdf<std::int16_t>(operands)
                                                               : prepareIntegerSvdf<std::int8_t>(operands);
}

}  // namespace

KernelRows svdfKernels() {
    return {{OpCode::SVDF, {prepareSvdf, nullptr, "float32, int8; int8 weights for float32"}}};
}

}  // namespace arenascope
