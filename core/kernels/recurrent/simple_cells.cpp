#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/activation.h"
#include "core/kernels/elementwise/real_functions.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/recurrent/recurrent_operands.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

ForwardKernel prepareRnn(const Operands& operands) {
    enum Slot : std::uint8_t { Weights = 1, RecurrentWeights, Bias, State };
    requireState(operands, State, {ElementType::Float32});
    const FloatInputs inputs(operands);
    const auto run = [inputs, sequence = SequenceLayout(operands.input(), operands.options().timeMajor),
                      units = operands.output().shape.back(),
                      activation = operands.options().activation](const ForwardCall& call) {
        sequence.forEachStep([&](std::int64_t batch, std::int64_t row) {
            const auto state = rowOf(viewAs<float>(call.state[State]), batch, units);
            const auto output = rowOf(viewAs<float>(call.outputs[0]), row, units);
            startFromBias(output, inputs.at(call, Bias));
            addMatrixProduct(output, inputs.at(call, Weights),
                             rowOf(inputs.at(call, 0), row, sequence.features));
            addMatrixProduct(output, inputs.at(call, RecurrentWeights), state);
            for (std::int64_t unit = 0; unit < units; ++unit) {
                state[unit] = output[unit] = activate(activation, output[unit]);
            }
        });
    };
    return {.run = run, .packed = inputs.packed()};
}

/// Keras's GRU with `reset_after`. The weights' rows are those of the update gate, the reset gate and the
/// candidate. Every run starts from the same first state.
ForwardKernel prepareGru(const Operands& operands) {
    enum Slot : std::uint8_t { Weights = 1, Bias, RecurrentWeights, RecurrentBias, FirstState };
    const FloatInputs inputs(operands);
    const std::int64_t units = operands.output().shape.back();
    WorkspaceLayout layout;
    const auto run = [inputs, units, sequence = SequenceLayout(operands.input(), true),
                      keepsAll = operands.options().returnSequences,
                      inputSums = layout.reserve<float>(3, units),
                      stateSums = layout.reserve<float>(3, units)](const ForwardCall& call) {
        const std::span<float> fromInput = inputSums.in(call.workspace);
        const std::span<float> fromState = stateSums.in(call.workspace);
        const auto first = inputs.at(call, FirstState);
        const auto outputs = viewAs<float>(call.outputs[0]);
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            outputs[index] = first[index % first.size()];
        }
        sequence.forEachStep([&](std::int64_t batch, std::int64_t row) {
            const auto state =
                rowOf(outputs, keepsAll ? std::max(row - sequence.batches, batch) : batch, units);
            const auto next = rowOf(outputs, keepsAll ? row : batch, units);
            startFromBias(fromInput, inputs.at(call, Bias));
            addMatrixProduct(fromInput, inputs.at(call, Weights),
                             rowOf(inputs.at(call, 0), row, sequence.features));
            startFromBias(fromState, inputs.at(call, RecurrentBias));
            addMatrixProduct(fromState, inputs.at(call, RecurrentWeights), state);
            for (std::int64_t unit = 0; unit < units; ++unit) {
                const float update = logistic(fromInput[unit] + fromState[unit]);
                const float reset = logistic(fromInput[units + unit] + fromState[units + unit]);
                const float candidate =
                    std::tanh(fromInput[2 * units + unit] + reset * fromState[2 * units + unit]);
                next[unit] = update * state[unit] + (1 - update) * candidate;
            }
        });
    };
    return {run, layout.size(), inputs.packed()};
}

}  // namespace

KernelRows simpleCellKernels() {
    constexpr std::string_view types = "float32; int8 weights for float32";
    return {
        {OpCode::RNN, {prepareRnn, nullptr, types}},
        {OpCode::UNIDIRECTIONAL_SEQUENCE_RNN, {prepareRnn, nullptr, types}},
        {OpCode::GRU, {prepareGru, nullptr, types}},
    };
}

}  // namespace arenascope
