#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/recurrent_layout.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

void requireElementsIfPresent(const Operands& operands, std::size_t slot, std::int64_t count) {
    if (operands.hasInput(slot)) {
        requireElements(operands.input(slot), fmt::format("input {}", slot), count);
    }
}

const Shape& matrixShape(const Operands& operands, std::size_t slot) {
    requireRank(operands.input(slot), fmt::format("input {}", slot), 2);
    return operands.input(slot).shape;
}

Shape withFeatures(Shape shape, std::int32_t features) {
    shape.back() = features;
    return shape;
}

template <std::size_t Inputs>
void checkRecurrent(const Operands& operands) {
    requireCounts(operands, 2, Inputs);
    requireTypeKept(operands);
    requireScale(operands.input(), "the input");
    requireScale(operands.input(1), "the weight tensor");
    requireScale(operands.output(), "the output");
    requireKnownActivation(operands);
}

std::vector<Shape> shapeOfSvdf(const Operands& operands) {
    const Shape& input = matrixShape(operands, 0);
    const std::int32_t filters = matrixShape(operands, 2)[0];
    const std::int32_t memory = matrixShape(operands, 2)[1];
    const std::int32_t rank = operands.options().svdfRank;
    require(rank >= 1 && filters % rank == 0, "{} filters do not divide by the rank {}", filters, rank);
    require(memory >= 1, "the time weights have no memory");
    requireShape(operands.input(1), "the feature weight tensor", {filters, input[1]});
    requireElementsIfPresent(operands, 3, filters / rank);
    requireElements(operands.input(4), "the state", elementCount({input[0], filters, memory}));
    return {{input[0], filters / rank}};
}

std::vector<Shape> shapeOfRnn(const Operands& operands) {
    const SequenceLayout sequence(operands.input(), operands.options().timeMajor);
    const std::int32_t units = matrixShape(operands, 1)[0];
    requireShape(operands.input(1), "the weight tensor", {units, sequence.features});
    requireShape(operands.input(2), "the recurrent weight tensor", {units, units});
    requireElementsIfPresent(operands, 3, units);
    requireElements(operands.input(4), "the state", elementCount({sequence.batches, units}));
    return {withFeatures(operands.input().shape, units)};
}

/// Time is the first dimension, whatever the options say, as in the runtimes that have a GRU.
std::vector<Shape> shapeOfGru(const Operands& operands) {
    requireRank(operands.input(), "the input", 3);
    const SequenceLayout sequence(operands.input(), true);
    const std::int32_t units = matrixShape(operands, 3)[1];
    const std::int32_t rows = toDimension(std::int64_t{3} * units);
    requireShape(operands.input(1), "the weight tensor", {rows, sequence.features});
    requireShape(operands.input(3), "the recurrent weight tensor", {rows, units});
    requireElementsIfPresent(operands, 2, rows);
    requireElementsIfPresent(operands, 4, rows);
    if (operands.input(5).elements() != units) {
        requireElements(operands.input(5), "the first state", elementCount({sequence.batches, units}));
    }
    return {{operands.options().returnSequences ? sequence.steps : 1, sequence.batches, units}};
}

/// The backward kernel runs the sequence again, so it reads all that the forward kernel does.
BackwardNeeds needsOfGru(const Operands& /*operands*/, const std::vector<bool>& /*wanted*/) {
    constexpr std::string_view why = "A GRU works out its gates again from its inputs and weights.";
    return {.inputs = {0, 1, 2, 3, 4, 5}, .whyInputs = {why, why}};
}

void checkLstm(const Operands& operands) {
    if (lstm::isFull(operands)) {
        requireTypeKept(operands);
        requireScalesOnAllOrNone(operands, 0);
        requireKnownActivation(operands);
    }
}

std::vector<Shape> shapeOfLstm(const Operands& operands) {
    using namespace lstm;
    if (!lstm::isFull(operands)) {
        return declaredShapes(operands);
    }
    const SequenceLayout sequence(operands.input(), operands.options().timeMajor);
    const std::int32_t cells = matrixShape(operands, inputWeights + OutputGate)[0];
    const std::int32_t units =
        operands.hasInput(projectionWeights) ? matrixShape(operands, projectionWeights)[0] : cells;
    const Shape recurrent = operands.options().diagonalRecurrent ? Shape{cells} : Shape{cells, units};
    // Without its weights, the input gate is what the forget gate leaves.
    for (std::size_t gate = operands.hasInput(inputWeights) ? InputGate : ForgetGate; gate < gateCount;
         ++gate) {
        requireShape(operands.input(inputWeights + gate), "a gate's weight tensor",
                     {cells, sequence.features});
        requireShape(operands.input(recurrentWeights + gate), "a gate's recurrent weight tensor", recurrent);
        for (const std::size_t slot : {biases + gate, peepholeOf(gate), normWeights + gate}) {
            requireElementsIfPresent(operands, slot, cells);
        }
    }
    requireElementsIfPresent(operands, projectionWeights, elementCount({units, cells}));
    requireElementsIfPresent(operands, projectionBias, units);
    requireElements(operands.input(outputState), "the output state", elementCount({sequence.batches, units}));
    requireElements(operands.input(cellState), "the cell state", elementCount({sequence.batches, cells}));
    return {withFeatures(operands.input().shape, units)};
}

/// Every row of the input meets every constant matrix once.
std::int64_t recurrentMultiplyAdds(const Operands& operands) {
    if (!operands.hasInput(0) || operands.input().shape.empty()) {
        return 0;
    }
    std::int64_t weights = 0;
    for (const Tensor* tensor : std::span(operands.inputs).subspan(1)) {
        weights += tensor != nullptr && tensor->isConstant() && tensor->rank() == 2 ? tensor->elements() : 0;
    }
    return cappedProduct(elementCount(withFeatures(operands.input().shape, 1)), weights);
}

OperatorRule recurrent(decltype(OperatorRule::outputShapes) shapes, decltype(OperatorRule::checkTypes) check,
                       decltype(OperatorRule::backwardNeeds) needs = nullptr) {
    return {.outputShapes = shapes,
            .checkTypes = check,
            .backwardNeeds = needs,
            .multiplyAdds = recurrentMultiplyAdds};
}

}  // namespace

RuleRows recurrentRules() {
    using enum OpCode;
    return {
        {{SVDF}, recurrent(shapeOfSvdf, checkRecurrent<5>)},
        {{RNN, UNIDIRECTIONAL_SEQUENCE_RNN}, recurrent(shapeOfRnn, checkRecurrent<5>)},
        {{GRU}, recurrent(shapeOfGru, checkRecurrent<6>, needsOfGru)},
        {{LSTM, UNIDIRECTIONAL_SEQUENCE_LSTM}, recurrent(shapeOfLstm, checkLstm)},
    };
}

}  // namespace arenascope
