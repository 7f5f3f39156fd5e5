#include "core/kernels/recurrent/gru.h"

#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/elementwise/real_functions.h"
#include "core/kernels/gradients.h"
#include "core/kernels/recurrent/recurrent_operands.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope::gru {
namespace {

enum Slot : std::uint8_t { Input, Weights, Bias, RecurrentWeights, RecurrentBias, FirstState, SlotCount };

using Floats = std::span<const float>;
using Inputs = std::array<Floats, SlotCount>;

struct Gates {
    float update;
    float reset;
    float candidate;
};

/// One time step of one sample.
struct Cell {
    const Inputs& inputs;
    std::span<float> fromInput;  ///< For each row of the weights, its sum over the input.
    std::span<float> fromState;

    void sum(Floats input, Floats state) const {
        startFromBias(fromInput, inputs[Bias]);
        addMatrixProduct(fromInput, inputs[Weights], input);
        startFromBias(fromState, inputs[RecurrentBias]);
        addMatrixProduct(fromState, inputs[RecurrentWeights], state);
    }

    [[nodiscard]] Gates gatesOf(std::size_t unit) const {
        const std::size_t units = fromInput.size() / 3;
        const float reset = logistic(fromInput[units + unit] + fromState[units + unit]);
        return {logistic(fromInput[unit] + fromState[unit]), reset,
                std::tanh(fromInput[2 * units + unit] + reset * fromState[2 * units + unit])};
    }

    /// `next` may be `state` itself.
    void advance(Floats input, Floats state, std::span<float> next) const {
        sum(input, state);
        for (std::size_t unit = 0; unit < next.size(); ++unit) {
            const Gates gates = gatesOf(unit);
            next[unit] = gates.update * state[unit] + (1 - gates.update) * gates.candidate;
        }
    }

    /// Turns the sums into their gradients, and the next state's gradient into the share of it that reaches
    /// `state` past the gates.
    void differentiate(Floats state, std::span<float> stateGradient) const {
        const std::size_t units = state.size();
        for (std::size_t unit = 0; unit < units; ++unit) {
            const auto [update, reset, candidate] = gatesOf(unit);
            const float incoming = stateGradient[unit];
            const float ofCandidate = incoming * (1 - update) * (1 - candidate * candidate);
            fromInput[unit] = fromState[unit] = incoming * (state[unit] - candidate) * update * (1 - update);
            fromInput[units + unit] = fromState[units + unit] =
                ofCandidate * fromState[2 * units + unit] * reset * (1 - reset);
            fromInput[2 * units + unit] = ofCandidate;
            fromState[2 * units + unit] = ofCandidate * reset;
            stateGradient[unit] = incoming * update;
        }
    }
};

void repeatInto(std::span<float> states, Floats first) {
    for (std::size_t index = 0; index < states.size(); ++index) {
        states[index] = first[index % first.size()];
    }
}

/// Adds the gradients of matrix * vector + bias to those that are not empty.
void addProductGradients(Floats ofSums, Floats matrix, Floats vector, std::span<float> ofMatrix,
                         std::span<float> ofBias, std::span<float> ofVector) {
    for (std::size_t row = 0; row < ofSums.size(); ++row) {
        const std::size_t start = row * vector.size();
        for (std::size_t column = 0; column < vector.size() && !ofMatrix.empty(); ++column) {
            ofMatrix[start + column] += ofSums[row] * vector[column];
        }
        for (std::size_t column = 0; column < ofVector.size(); ++column) {
            ofVector[column] += ofSums[row] * matrix[start + column];
        }
        if (!ofBias.empty()) {
            ofBias[row] += ofSums[row];
        }
    }
}

/// Runs the sequence forward again to have each step's state, and then goes back through time.
class Backward {
public:
    Backward(const Operands& operands, WorkspaceLayout& layout)
        : sequence_(operands.input(), true),
          units_(operands.output().shape.back()),
          rows_(std::int64_t{sequence_.steps} * sequence_.batches),
          inputSums_(layout.reserve<float>(3, units_)),
          stateSums_(layout.reserve<float>(3, units_)),
          states_(layout.reserve<float>(rows_ + sequence_.batches, units_)),
          stateGradients_(layout.reserve<float>(sequence_.batches, units_)) {}

    void operator()(const BackwardCall& call) const {
        Inputs inputs;
        std::array<std::span<float>, SlotCount> gradients;
        for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
            inputs.at(slot) = viewAs<float>(call.inputs[slot]);
            startSum(call.inputGradients[slot]);
            gradients.at(slot) = call.inputGradients[slot].values;
        }
        const Cell cell{inputs, inputSums_.in(call.workspace), stateSums_.in(call.workspace)};
        const std::span<float> states = states_.in(call.workspace);
        const std::span<float> ofStates = stateGradients_.in(call.workspace);
        repeatInto(states.first(ofStates.size()), inputs[FirstState]);
        for (std::int64_t row = 0; row < rows_; ++row) {
            cell.advance(rowOf(inputs[Input], row, sequence_.features), rowOf(states, row, units_),
                         rowOf(states, row + sequence_.batches, units_));
        }
        std::ranges::fill(ofStates, 0.0F);
        // The output holds the states of all rows, or only of the last step's.
        const std::int64_t firstOutputRow = rows_ - std::ssize(call.outputGradient) / units_;
        for (std::int64_t row = rows_ - 1; row >= 0; --row) {
            const std::span<float> ofState = rowOf(ofStates, row % sequence_.batches, units_);
            if (row >= firstOutputRow) {
                std::ranges::transform(ofState, rowOf(call.outputGradient, row - firstOutputRow, units_),
                                       ofState.begin(), std::plus{});
            }
            const Floats input = rowOf(inputs[Input], row, sequence_.features);
            const Floats state = rowOf(states, row, units_);
            cell.sum(input, state);
            cell.differentiate(state, ofState);
            addProductGradients(cell.fromInput, inputs[Weights], input, gradients[Weights], gradients[Bias],
                                gradients[Input].empty() ? gradients[Input]
                                                         : rowOf(gradients[Input], row, sequence_.features));
            addProductGradients(cell.fromState, inputs[RecurrentWeights], state, gradients[RecurrentWeights],
                                gradients[RecurrentBias], ofState);
        }
        for (std::size_t index = 0; index < ofStates.size() && !gradients[FirstState].empty(); ++index) {
            gradients[FirstState][index % gradients[FirstState].size()] += ofStates[index];
        }
    }

private:
    SequenceLayout sequence_;
    std::int64_t units_;
    std::int64_t rows_;
    WorkspaceArray<float> inputSums_;
    WorkspaceArray<float> stateSums_;
    WorkspaceArray<float> states_;  ///< The state before each row, then the last states.
    WorkspaceArray<float> stateGradients_;
};

}  // namespace

ForwardKernel prepareForward(const Operands& operands) {
    const FloatInputs floats(operands);
    const std::int64_t units = operands.output().shape.back();
    WorkspaceLayout layout;
    const auto run = [floats, units, sequence = SequenceLayout(operands.input(), true),
                      keepsAll = operands.options().returnSequences,
                      inputSums = layout.reserve<float>(3, units),
                      stateSums = layout.reserve<float>(3, units)](const ForwardCall& call) {
        Inputs inputs;
        for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
            inputs.at(slot) = floats.at(call, slot);
        }
        const Cell cell{inputs, inputSums.in(call.workspace), stateSums.in(call.workspace)};
        const auto outputs = viewAs<float>(call.outputs[0]);
        repeatInto(outputs, inputs[FirstState]);
        sequence.forEachStep([&](std::int64_t batch, std::int64_t row) {
            cell.advance(rowOf(inputs[Input], row, sequence.features),
                         rowOf(outputs, keepsAll ? std::max(row - sequence.batches, batch) : batch, units),
                         rowOf(outputs, keepsAll ? row : batch, units));
        });
    };
    return {run, layout.size(), floats.packed()};
}

BackwardKernel prepareBackward(const Operands& operands) {
    for (const Tensor* input : operands.inputs) {
        require(input == nullptr || input->type == ElementType::Float32,
                "only a GRU with float32 weights can be trained");
    }
    WorkspaceLayout layout;
    const Backward backward(operands, layout);
    return {backward, layout.size()};
}

}  // namespace arenascope::gru
