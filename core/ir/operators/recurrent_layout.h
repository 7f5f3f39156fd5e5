#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// The input slots of LSTM and UNIDIRECTIONAL_SEQUENCE_LSTM. A gate's tensor is at its group's first slot
/// plus the gate's number.
namespace lstm {

enum Gate : std::uint8_t { InputGate, ForgetGate, CellGate, OutputGate };
constexpr std::size_t gateCount = 4;

constexpr std::size_t inputWeights = 1;
constexpr std::size_t recurrentWeights = 5;
constexpr std::size_t biases = 12;
constexpr std::size_t projectionWeights = 16;
constexpr std::size_t projectionBias = 17;
constexpr std::size_t outputState = 18;
constexpr std::size_t cellState = 19;
constexpr std::size_t normWeights = 20;

/// The cell gate has no peephole.
constexpr std::size_t peepholeOf(std::size_t gate) {
    return gate == OutputGate ? 11 : 9 + gate;
}

/// The "basic" kernel and the oldest files have other operands; they plan with the file's shapes.
inline bool isFull(const Operands& operands) {
    return operands.inputs.size() > cellState && operands.outputs.size() == 1;
}

}  // namespace lstm

/// How a recurrent operator's input and output are laid out in time.
struct SequenceLayout {
    /// From [batches, features] for one step, or from a sequence of three dimensions.
    SequenceLayout(const Tensor& input, bool timeMajor);

    /// Calls `visit(batch, row)` in the order of time, with the row of the input, and of the output, that
    /// belongs to that step of that sample.
    template <typename Visit>
    void forEachStep(const Visit& visit) const {
        for (std::int64_t step = 0; step < steps; ++step) {
            for (std::int64_t batch = 0; batch < batches; ++batch) {
                visit(batch, timeMajor ? step * batches + batch : batch * steps + step);
            }
        }
    }

    bool timeMajor;
    std::int32_t steps = 1;
    std::int32_t batches = 1;
    std::int32_t features = 1;
};

}  // namespace arenascope
