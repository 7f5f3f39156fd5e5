#include "core/kernels/recurrent/integer_lstm.h"

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/element_access.h"
#include "core/kernels/elementwise/real_functions.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/recurrent/recurrent_operands.h"

namespace arenascope {
namespace {

constexpr double gateSumScale = 0x1p-12;  ///< Before a gate's sigmoid or tanh.
constexpr double gateScale = 0x1p-15;     ///< After it.

std::int32_t asGateValue(float value) {
    return saturate<std::int16_t>(roundToInteger(value / gateScale));
}

void requirePlainGates(const Operands& operands) {
    using namespace lstm;
    for (std::size_t gate = 0; gate < gateCount; ++gate) {
        for (const std::size_t slot : {peepholeOf(gate), projectionWeights, normWeights + gate}) {
            require(!operands.hasInput(slot),
                    "there is no integer kernel for peepholes, a projection or layer normalisation");
        }
    }
    require(operands.options().activation == Activation::Tanh,
            "there is no integer kernel for an activation other than tanh");
    requireState(operands, outputState, {operands.input().type});
    requireState(operands, cellState, {ElementType::Int16});
}

template <typename T>
class IntegerLstm {
public:
    explicit IntegerLstm(const Operands& operands)
        : sequence_(operands.input(), operands.options().timeMajor),
          cells_(operands.output().shape.back()),
          input_(operands.input()),
          hidden_(operands.input(lstm::outputState)),
          cellScale_(AffineMap(operands.input(lstm::cellState)).scale),
          toCell_(gateScale * gateScale / cellScale_),
          toHidden_(gateScale * gateScale / hidden_.scale) {
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate) {
            if (operands.hasInput(lstm::inputWeights + gate)) {
                requireType(operands.input(lstm::biases + gate), "a gate's bias",
                            {ElementType::Int32, ElementType::Int64});
                gates_[gate] = {toGateSum(operands.input(lstm::inputWeights + gate), input_),
                                toGateSum(operands.input(lstm::recurrentWeights + gate), hidden_),
                                ElementAccess(operands.input(lstm::biases + gate))};
            }
        }
        if (const float clip = operands.options().cellClip; clip > 0) {
            const auto bound = static_cast<std::int32_t>(std::fmin(clip / std::abs(cellScale_), INT16_MAX));
            cellRange_ = {-bound, bound};
        }
    }

    void operator()(const ForwardCall& call) const {
        sequence_.forEachStep([&](std::int64_t batch, std::int64_t row) {
            const auto hidden = rowOf(viewAs<T>(call.state[lstm::outputState]), batch, cells_);
            const auto cells = rowOf(viewAs<std::int16_t>(call.state[lstm::cellState]), batch, cells_);
            const auto input = rowOf(viewAs<T>(call.inputs[0]), row, sequence_.features);
            const auto output = rowOf(viewAs<T>(call.outputs[0]), row, cells_);
            for (std::int64_t cell = 0; cell < cells_; ++cell) {
                output[cell] = advance(
                    cells[cell], [&](lstm::Gate gate) { return gateValue(call, gate, cell, input, hidden); });
            }
            moveElements(std::as_bytes(output), 0, std::as_writable_bytes(hidden), 0, cells_, sizeof(T));
        });
    }

private:
    struct GateScales {
        QuantizedMultiplier fromInput;
        QuantizedMultiplier fromHidden;
        ElementAccess bias;
    };

    static QuantizedMultiplier toGateSum(const Tensor& weights, AffineMap values) {
        requireType(weights, "a gate's weight tensor", {ElementType::Int8});
        requireScale(weights, "a gate's weight tensor");
        return QuantizedMultiplier(double{values.scale} * AffineMap(weights).scale / gateSumScale);
    }

    [[nodiscard]] std::int32_t gateValue(const ForwardCall& call, lstm::Gate gate, std::int64_t cell,
                                         std::span<const T> input, std::span<const T> hidden) const {
        const auto product = [&](std::span<const T> values, AffineMap map, std::size_t slot) {
            return integerDotProduct(
                values, map.zeroPoint,
                rowOf(viewAs<std::int8_t>(call.inputs[slot + gate]), cell, std::ssize(values)));
        };
        const auto rescaled = [](QuantizedMultiplier multiplier, std::int64_t sum) {
            return saturate<std::int16_t>(sizeof(T) == 1 ? multiplier.apply(sum) : multiplier.applyWide(sum));
        };
        const GateScales& scales = *gates_[gate];
        const std::int64_t bias = scales.bias.integer(call.inputs[lstm::biases + gate], cell);
        const auto sum = saturate<std::int16_t>(
            rescaled(scales.fromInput, wrappedSum(bias, product(input, input_, lstm::inputWeights))) +
            rescaled(scales.fromHidden, product(hidden, hidden_, lstm::recurrentWeights)));
        const auto value = static_cast<float>(sum * gateSumScale);
        return asGateValue(gate == lstm::CellGate ? std::tanh(value) : logistic(value));
    }

    /// Updates one cell, and gives its output.
    template <typename GateValue>
    T advance(std::int16_t& cell, const GateValue& gate) const {
        const std::int32_t kept = gate(lstm::ForgetGate);
        const std::int32_t admitted = gates_[lstm::InputGate] ? gate(lstm::InputGate) : INT16_MAX - kept;
        cell = cellRange_.clamp(saturate<std::int16_t>(keep_.apply(kept * cell)) +
                                saturate<std::int16_t>(toCell_.apply(admitted * gate(lstm::CellGate))));
        const std::int32_t shown = asGateValue(std::tanh(cell * cellScale_)) * gate(lstm::OutputGate);
        return saturate<T>(wrappingAdd(toHidden_.apply(shown), hidden_.zeroPoint));
    }

    SequenceLayout sequence_;
    std::int64_t cells_;
    AffineMap input_;
    AffineMap hidden_;
    float cellScale_;
    QuantizedMultiplier keep_{gateScale};
    QuantizedMultiplier toCell_;
    QuantizedMultiplier toHidden_;
    ActivationRange<std::int32_t> cellRange_{INT16_MIN, INT16_MAX};
    std::array<std::optional<GateScales>, lstm::gateCount> gates_;
};

}  // namespace

ForwardKernel prepareIntegerLstm(const Operands& operands) {
    requireType(operands.input(), "the input", {ElementType::Float32, ElementType::Int8, ElementType::Int16});
    requireScale(operands.input(), "the input");
    requirePlainGates(operands);
    if (operands.input().type == ElementType::Int8) {
        return {IntegerLstm<std::int8_t>(operands)};
    }
    return {IntegerLstm<std::int16_t>(operands)};
}

}  // namespace arenascope
