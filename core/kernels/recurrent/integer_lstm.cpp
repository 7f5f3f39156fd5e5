#include "core/kernels/recurrent/integer_lstm.h"

#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/recurrent_layout.h"
#include "core/kernels/element_access.h"
#include "core/kernels/int16_sigmoid.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/recurrent/recurrent_operands.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {
namespace {

constexpr int gateSumExponent = -12;
constexpr double gateSumScale = 0x1p-12;  ///< Before a gate's sigmoid or tanh.
constexpr double gateScale = 0x1p-15;     ///< After it.

double weightScale(const Tensor& weights, ElementType type) {
    requireType(weights, "a weight tensor", {type});
    requireScale(weights, "a weight tensor");
    return AffineMap(weights).scale;
}

/// The converter records the scales of an LSTM's inner values in its intermediate tensors: one for each
/// gate's sum, and then one for the values that enter the projection.
AffineMap innerScale(const Operands& operands, std::size_t index) {
    require(index < operands.intermediates.size() && operands.intermediates[index] != nullptr,
            "it lacks intermediate tensor {}, which gives the scale of its inner values", index);
    requireScale(*operands.intermediates[index], "an intermediate tensor");
    return AffineMap(*operands.intermediates[index]);
}

/// A matrix of int8 weights, with the factor that brings its products to the scale of their sum.
struct ScaledMatrix {
    ScaledMatrix(const Operands& operands, std::size_t slot, AffineMap values, double sumScale)
        : slot(slot),
          zeroPoint(values.zeroPoint),
          // The runtimes multiply these two scales in float.
          multiplier(static_cast<float>(values.scale * weightScale(operands.input(slot), ElementType::Int8)) /
                     sumScale) {}

    template <typename T>
    [[nodiscard]] std::int32_t times(const ForwardCall& call, std::int64_t row, std::span<T> values,
                                     std::int64_t bias) const {
        const auto weights = rowOf(viewAs<std::int8_t>(call.inputs[slot]), row, std::ssize(values));
        const std::int64_t sum = wrappedSum(bias, integerDotProduct(values, zeroPoint, weights));
        return sizeof(T) == 1 ? multiplier.apply(static_cast<std::int32_t>(sum)) : multiplier.applyWide(sum);
    }

    std::size_t slot;
    std::int32_t zeroPoint;
    QuantizedMultiplier multiplier;
};

/// An optional input of int32 or int64 values.
class OptionalBias {
public:
    OptionalBias(const Operands& operands, std::size_t slot) : slot_(slot) {
        if (operands.hasInput(slot)) {
            requireType(operands.input(slot), "a bias", {ElementType::Int32, ElementType::Int64});
            values_.emplace(operands.input(slot));
        }
    }

    [[nodiscard]] std::int64_t at(const ForwardCall& call, std::int64_t index) const {
        return values_ ? values_->integer(call.inputs[slot_], index) : 0;
    }

private:
    std::size_t slot_;
    std::optional<ElementAccess> values_;
};

class IntegerGate {
public:
    IntegerGate(const Operands& operands, lstm::Gate gate)
        : gate_(gate),
          normalized_(operands.hasInput(lstm::normWeights + gate)),
          sumScale_(normalized_ ? innerScale(operands, gate).scale : gateSumScale),
          fromInput_(operands, lstm::inputWeights + gate, AffineMap(operands.input()), sumScale_),
          fromState_(operands, lstm::recurrentWeights + gate, AffineMap(operands.input(lstm::outputState)),
                     sumScale_),
          bias_(operands, lstm::biases + gate),
          activation_(gate == lstm::CellGate ? OpCode::TANH : OpCode::LOGISTIC, gateSumExponent) {
        if (gate != lstm::CellGate && operands.hasInput(lstm::peepholeOf(gate))) {
            fromCell_.emplace(weightScale(operands.input(lstm::peepholeOf(gate)), ElementType::Int16) *
                              AffineMap(operands.input(lstm::cellState)).scale / sumScale_);
        }
        if (normalized_) {
            normScale_ = weightScale(operands.input(lstm::normWeights + gate), ElementType::Int16);
        }
    }

    template <typename T>
    void compute(const ForwardCall& call, std::span<const T> input, std::span<T> state,
                 std::span<const std::int16_t> cells, std::span<std::int16_t> values) const {
        constexpr auto narrow = saturate<std::int16_t, std::int32_t>;
        for (std::int64_t cell = 0; cell < std::ssize(values); ++cell) {
            values[cell] =
                narrow(narrow(fromInput_.times(call, cell, input, normalized_ ? 0 : bias_.at(call, cell))) +
                       narrow(fromState_.times(call, cell, state, 0)));
            if (fromCell_) {
                const std::int16_t weight = viewAs<std::int16_t>(call.inputs[lstm::peepholeOf(gate_)])[cell];
                values[cell] = narrow(wrappingAdd(values[cell], fromCell_->apply(weight * cells[cell])));
            }
        }
        if (normalized_) {
            normalize(call, values);
        }
        for (std::int16_t& value : values) {
            value = static_cast<std::int16_t>(activation_(value));
        }
    }

private:
    /// The bias comes after the normalisation, and has 10 bits more than the weights.
    void normalize(const ForwardCall& call, std::span<std::int16_t> values) const {
        double sum = 0;
        double squares = 0;
        for (const double value : values) {
            sum += value;
            squares += value * value;
        }
        const double mean = sum / static_cast<double>(values.size());
        const double deviation =
            std::sqrt(std::max(squares / static_cast<double>(values.size()) - mean * mean, 1.0));
        const auto weights = viewAs<std::int16_t>(call.inputs[lstm::normWeights + gate_]);
        for (std::int64_t cell = 0; cell < std::ssize(values); ++cell) {
            const double steps = (values[cell] - mean) / deviation * weights[cell] +
                                 static_cast<double>(bias_.at(call, cell)) / 1024;
            values[cell] = saturate<std::int16_t>(roundToInteger(steps * normScale_ / gateSumScale));
        }
    }

    lstm::Gate gate_;
    bool normalized_;
    double sumScale_;
    ScaledMatrix fromInput_;
    ScaledMatrix fromState_;
    OptionalBias bias_;
    Int16Sigmoid activation_;
    std::optional<QuantizedMultiplier> fromCell_;
    double normScale_ = 0;
};

/// The runtimes take the power of two that is nearest to the cell state's scale.
int cellExponent(float scale) {
    return std::clamp(roundToInteger(std::log2(scale)), -30, 0);
}

ActivationRange<std::int32_t> clipRange(float clip, float scale, std::int32_t largest) {
    if (clip > 0) {
        const auto bound = static_cast<std::int32_t>(std::fmin(double{clip} / scale, largest));
        return {-bound, bound};
    }
    return {-largest - 1, largest};
}

template <typename T>
class IntegerLstm {
public:
    explicit IntegerLstm(const Operands& operands)
        : sequence_(operands.input(), operands.options().timeMajor),
          cells_(operands.input(lstm::inputWeights + lstm::OutputGate).shape[0]),
          units_(operands.output().shape.back()),
          state_(operands.input(lstm::outputState)),
          hidden_(operands.hasInput(lstm::projectionWeights) ? innerScale(operands, lstm::gateCount)
                                                             : state_),
          cellScale_(AffineMap(operands.input(lstm::cellState)).scale),
          cellTanh_(OpCode::TANH, cellExponent(cellScale_)),
          toCell_(gateScale * gateScale / cellScale_),
          toHidden_(gateScale * gateScale / hidden_.scale),
          cellRange_(clipRange(operands.options().cellClip, cellScale_, INT16_MAX)),
          outputRange_(
              clipRange(operands.options().projectionClip, state_.scale, std::numeric_limits<T>::max())),
          projectionBias_(operands, lstm::projectionBias),
          gateValues_(layout_.reserve<std::int16_t>(lstm::gateCount, cells_)),
          hiddenValues_(layout_.reserve<T>(cells_)) {
        for (const lstm::Gate gate : {lstm::InputGate, lstm::ForgetGate, lstm::CellGate, lstm::OutputGate}) {
            if (operands.hasInput(lstm::inputWeights + gate)) {
                gates_[gate].emplace(operands, gate);
            }
        }
        if (operands.hasInput(lstm::projectionWeights)) {
            projection_.emplace(operands, lstm::projectionWeights, hidden_, state_.scale);
        }
    }

    [[nodiscard]] ForwardKernel kernel() const { return {*this, layout_.size()}; }

    void operator()(const ForwardCall& call) const {
        sequence_.forEachStep([&](std::int64_t batch, std::int64_t row) {
            const auto state = rowOf(viewAs<T>(call.state[lstm::outputState]), batch, units_);
            const auto output = rowOf(viewAs<T>(call.outputs[0]), row, units_);
            const auto hidden = projection_ ? hiddenValues_.in(call.workspace) : output;
            advance(call, rowOf(viewAs<T>(call.inputs[0]), row, sequence_.features), state,
                    rowOf(viewAs<std::int16_t>(call.state[lstm::cellState]), batch, cells_), hidden);
            for (std::int64_t unit = 0; projection_ && unit < units_; ++unit) {
                const std::int32_t sum =
                    projection_->times(call, unit, hidden, projectionBias_.at(call, unit));
                output[unit] = static_cast<T>(outputRange_.clamp(wrappingAdd(sum, state_.zeroPoint)));
            }
            moveElements(std::as_bytes(output), 0, std::as_writable_bytes(state), 0, units_, sizeof(T));
        });
    }

private:
    /// Updates the cells of one sample, and gives what they show.
    void advance(const ForwardCall& call, std::span<const T> input, std::span<T> state,
                 std::span<std::int16_t> cells, std::span<T> hidden) const {
        const auto gate = [&](lstm::Gate which) {
            const auto values = rowOf(gateValues_.in(call.workspace), which, cells_);
            if (gates_[which]) {
                gates_[which]->compute(call, input, state, cells, values);
            }
            return values;
        };
        const auto kept = gate(lstm::ForgetGate);
        const auto admitted = gate(lstm::InputGate);
        const auto fresh = gate(lstm::CellGate);
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            const std::int32_t share = gates_[lstm::InputGate] ? admitted[cell] : INT16_MAX - kept[cell];
            cells[cell] = static_cast<std::int16_t>(
                cellRange_.clamp(saturate<std::int16_t>(keep_.apply(kept[cell] * cells[cell])) +
                                 saturate<std::int16_t>(toCell_.apply(share * fresh[cell]))));
        }
        const auto shown = gate(lstm::OutputGate);  // Its peephole sees the new cells.
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            hidden[cell] = saturate<T>(
                wrappingAdd(toHidden_.apply(cellTanh_(cells[cell]) * shown[cell]), hidden_.zeroPoint));
        }
    }

    SequenceLayout sequence_;
    std::int64_t cells_;
    std::int64_t units_;
    AffineMap state_;
    AffineMap hidden_;
    float cellScale_;
    Int16Sigmoid cellTanh_;
    QuantizedMultiplier keep_{gateScale};
    QuantizedMultiplier toCell_;
    QuantizedMultiplier toHidden_;
    ActivationRange<std::int32_t> cellRange_;
    ActivationRange<std::int32_t> outputRange_;
    OptionalBias projectionBias_;
    WorkspaceLayout layout_;
    WorkspaceArray<std::int16_t> gateValues_;
    WorkspaceArray<T> hiddenValues_;
    std::array<std::optional<IntegerGate>, lstm::gateCount> gates_;
    std::optional<ScaledMatrix> projection_;
};

}  // namespace

ForwardKernel prepareIntegerLstm(const Operands& operands) {
    requireType(operands.input(), "the input", {ElementType::Float32, ElementType::Int8, ElementType::Int16});
    requireScale(operands.input(), "the input");
    require(operands.options().activation == Activation::Tanh,
            "there is no integer kernel for an activation other than tanh");
    requireState(operands, lstm::outputState, {operands.input().type});
    requireState(operands, lstm::cellState, {ElementType::Int16});
    if (operands.input().type == ElementType::Int8) {
        return IntegerLstm<std::int8_t>(operands).kernel();
    }
    return IntegerLstm<std::int16_t>(operands).kernel();
}

}  // namespace arenascope
