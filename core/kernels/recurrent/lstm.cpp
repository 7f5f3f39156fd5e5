#include <numeric>

#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/activation.h"
#include "core/kernels/elementwise/real_functions.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/recurrent/integer_lstm.h"
#include "core/kernels/recurrent/recurrent_operands.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

/// A limit of 0 means none.
float clipped(float value, float limit) {
    return limit > 0 ? std::clamp(value, -limit, limit) : value;
}

/// Gives the sums a mean of 0 and a variance of 1, and then their gains.
void normalizeLayer(std::span<float> sums, std::span<const float> gains) {
    const auto count = static_cast<float>(sums.size());
    const float mean = std::reduce(sums.begin(), sums.end()) / count;
    for (float& sum : sums) {
        sum -= mean;
    }
    const float spread = std::sqrt(dotProduct(sums, sums) / count + 1e-8F);
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
        sums[cell] *= gains[cell] / spread;
    }
}

class FloatLstm {
public:
    FloatLstm(const Operands& operands, FloatInputs inputs, WorkspaceLayout& layout)
        : inputs_(std::move(inputs)),
          options_(operands.options()),
          sequence_(operands.input(), options_.timeMajor),
          cells_(operands.input(lstm::inputWeights + lstm::OutputGate).shape[0]),
          units_(operands.output().shape.back()),
          coupled_(!operands.hasInput(lstm::inputWeights + lstm::InputGate)),
          gates_(layout.reserve<float>(lstm::gateCount, cells_)) {}

    void operator()(const ForwardCall& call) const {
        sequence_.forEachStep([&](std::int64_t batch, std::int64_t row) {
            const Step step{call, rowOf(inputs_.at(call, 0), row, sequence_.features),
                            rowOf(viewAs<float>(call.state[lstm::outputState]), batch, units_),
                            rowOf(viewAs<float>(call.state[lstm::cellState]), batch, cells_)};
            updateCells(step);
            updateHidden(step);
            std::ranges::copy(step.hidden, rowOf(viewAs<float>(call.outputs[0]), row, units_).begin());
        });
    }

private:
    struct Step {
        const ForwardCall& call;
        std::span<const float> input;
        std::span<float> hidden;
        std::span<float> cells;
    };

    [[nodiscard]] std::span<float> computeGate(const Step& step, lstm::Gate gate) const {
        const auto operand = [&](std::size_t slot) { return inputs_.at(step.call, slot); };
        const std::span<float> sums = rowOf(gates_.in(step.call.workspace), gate, cells_);
        startFromBias(sums, {});
        addMatrixProduct(sums, operand(lstm::inputWeights + gate), step.input);
        addMatrixProduct(sums, operand(lstm::recurrentWeights + gate), step.hidden);
        const auto peephole =
            gate == lstm::CellGate ? std::span<const float>() : operand(lstm::peepholeOf(gate));
        for (std::size_t cell = 0; cell < peephole.size(); ++cell) {
            sums[cell] += peephole[cell] * step.cells[cell];
        }
        if (const auto gains = operand(lstm::normWeights + gate); !gains.empty()) {
            normalizeLayer(sums, gains);
        }
        const auto bias = operand(lstm::biases + gate);
        for (std::size_t cell = 0; cell < sums.size(); ++cell) {
            const float sum = sums[cell] + (bias.empty() ? 0 : bias[cell]);
            sums[cell] = gate == lstm::CellGate ? activate(options_.activation, sum) : logistic(sum);
        }
        return sums;
    }

    void updateCells(const Step& step) const {
        const auto kept = computeGate(step, lstm::ForgetGate);
        const auto admitted = coupled_ ? kept : computeGate(step, lstm::InputGate);
        const auto candidates = computeGate(step, lstm::CellGate);
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            const float share = coupled_ ? 1 - kept[cell] : admitted[cell];
            step.cells[cell] =
                clipped(kept[cell] * step.cells[cell] + share * candidates[cell], options_.cellClip);
        }
    }

    void updateHidden(const Step& step) const {
        const auto shown = computeGate(step, lstm::OutputGate);
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            shown[cell] *= activate(options_.activation, step.cells[cell]);
        }
        const auto projection = inputs_.at(step.call, lstm::projectionWeights);
        if (projection.empty() && units_ == cells_) {
            std::ranges::copy(shown, step.hidden.begin());
            return;
        }
        startFromBias(step.hidden, inputs_.at(step.call, lstm::projectionBias));
        addMatrixProduct(step.hidden, projection, shown);
        for (float& value : step.hidden) {
            value = clipped(value, options_.projectionClip);
        }
    }

    FloatInputs inputs_;
    OperatorOptions options_;
    SequenceLayout sequence_;
    std::int64_t cells_;
    std::int64_t units_;
    bool coupled_;  ///< The input gate is what the forget gate leaves.
    WorkspaceArray<float> gates_;
};

ForwardKernel prepareLstm(const Operands& operands) {
    require(lstm::isFull(operands) && !operands.options().diagonalRecurrent,
            "there is no kernel for the basic LSTM, or for diagonal recurrent weights");
    if (operands.input().type != ElementType::Float32) {
        return prepareIntegerLstm(operands);
    }
    requireState(operands, lstm::outputState, {ElementType::Float32});
    requireState(operands, lstm::cellState, {ElementType::Float32});
    const FloatInputs inputs(operands);
    WorkspaceLayout layout;
    return {FloatLstm(operands, inputs, layout), layout.size(), inputs.packed()};
}

}  // namespace

KernelRows lstmKernels() {
    constexpr KernelEntry entry{prepareLstm, nullptr, "float32, int8, int16; int8 weights for float32"};
    return {{OpCode::LSTM, entry}, {OpCode::UNIDIRECTIONAL_SEQUENCE_LSTM, entry}};
}

}  // namespace arenascope
