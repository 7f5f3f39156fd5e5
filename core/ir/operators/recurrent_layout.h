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

}  // namespace lstm

/// How a recurrent operator's input and output are laid out in time.
struct SequenceLayout {
    /// From [batches, features] for one step, or from a sequence of three dimensions.
    SequenceLayout(const Tensor& input, bool timeMajor);

    /// The row of the input, and of the output, that belongs to a step of one sample.
    [[nodiscard]] std::int64_t row(std::int64_t step, std::int64_t batch) const {
        return timeMajor ? step * batches + batch : batch * steps + step;
    }

    bool timeMajor;
    std::int32_t steps = 1;
    std::int32_t batches = 1;
    std::int32_t features = 1;
};

}  // namespace arenascope
