#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/activation.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/recurrent/gru.h"
#include "core/kernels/recurrent/recurrent_operands.h"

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

}  // namespace

KernelRows simpleCellKernels() {
    constexpr std::string_view types = "float32; int8 weights for float32";
    return {
        {OpCode::RNN, {prepareRnn, nullptr, types}},
        {OpCode::UNIDIRECTIONAL_SEQUENCE_RNN, {prepareRnn, nullptr, types}},
        {OpCode::GRU, {gru::prepareForward, gru::prepareBackward, types}},
    };
}

}  // namespace arenascope
