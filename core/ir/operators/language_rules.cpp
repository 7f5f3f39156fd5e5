#include "core/ir/operators/attention_layout.h"
#include "core/ir/operators/bcq_layout.h"
#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

// circle's own operators for language models.

std::vector<Shape> shapeOfRotation(const Operands& operands) {
    const Tensor& input = operands.input();
    require(input.rank() > 0 && input.shape.back() % 2 == 0,
            "the last dimension of the input must be even, but it is {}", input.description());
    for (const std::size_t slot : {1U, 2U}) {
        const Tensor& table = operands.input(slot);
        require(table.rank() > 0 && table.shape.back() == input.shape.back() &&
                    (table.elements() > 0 || input.elements() == 0),
                "the table {} does not suit the input {}", shapeText(table.shape), shapeText(input.shape));
    }
    return {input.shape};
}

void checkRotation(const Operands& operands) {
    requireCounts(operands, 3, 3);
    requireTypeKept(operands);
    const std::int32_t mode = operands.options().ropeMode;
    require(mode == 0 || mode == 1, "the mode is neither GPT_NEOX nor GPT_J");
}

std::vector<Shape> shapeOfAttention(const Operands& operands) {
    const Tensor& input = operands.input();
    const Tensor& keys = operands.input(attention::keyCache);
    requireRank(input, "the input", 3);
    requireRank(keys, "the key cache", 4);
    requireShape(operands.input(attention::valueCache), "the value cache", keys.shape);
    require(keys.shape[0] == input.shape[0], "the cache {} does not suit the input {}", shapeText(keys.shape),
            shapeText(input.shape));
    for (std::size_t slot = attention::queryWeights; slot <= attention::outputWeights; ++slot) {
        requireRank(operands.input(slot), fmt::format("input {}", slot), 2);
    }
    return {{input.shape[0], input.shape[1], operands.input(attention::outputWeights).shape[0]}};
}

void checkAttention(const Operands& operands) {
    requireCounts(operands, attention::position + 1, attention::position + 1);
    requireIndexType(operands.input(attention::position), "the position");
    requireTypeKept(operands);
}

/// With a full cache.
std::int64_t attentionMultiplyAdds(const Operands& operands) {
    if (operands.input().rank() != 3) {
        return 0;
    }
    std::int64_t perToken = 2 * operands.input(attention::keyCache).elements();
    for (std::size_t slot = attention::queryWeights; slot <= attention::outputWeights; ++slot) {
        perToken += operands.input(slot).elements();
    }
    return cappedProduct(perToken, operands.input().shape[1]);
}

/// The samples are the columns of the input and of the output.
std::vector<Shape> shapeOfBcqDense(const Operands& operands) {
    const BcqLayout weights(operands);
    const Tensor& input = operands.input();
    requireRank(input, "the input", 2);
    requireShape(input, "the input", {weights.columns, input.shape[1]});
    if (operands.hasInput(3)) {
        requireElements(operands.input(3), "the bias", weights.rows);
    }
    return {{weights.rows, input.shape[1]}};
}

std::vector<Shape> shapeOfBcqGather(const Operands& operands) {
    const BcqLayout table(operands);
    const Shape& positions = operands.input(2).shape;
    return {normalAxis(operands.options().axis, 2) == 0 ? joinShapes({positions, {table.columns}})
                                                        : joinShapes({{table.rows}, positions})};
}

template <std::size_t ScalesSlot>
void checkBcq(const Operands& operands) {
    requireCounts(operands, 3, ScalesSlot + 4);
    requireType(operands.input(ScalesSlot), "the scales' type", {ElementType::Float32});
    requireType(operands.input(ScalesSlot + 1), "the binary codes' type", {ElementType::Int32});
    requireIndexType(operands.input(ScalesSlot + 3), "the list of clusters");
    requireKnownActivation(operands);
}

}  // namespace

RuleRows languageRules() {
    using enum OpCode;
    return {
        {{ROPE}, {.outputShapes = shapeOfRotation, .checkTypes = checkRotation}},
        {{ATTENTION},
         {.outputShapes = shapeOfAttention,
          .checkTypes = checkAttention,
          .multiplyAdds = attentionMultiplyAdds,
          .changedInputs = slotMask({attention::keyCache, attention::valueCache})}},
        {{BCQ_FULLY_CONNECTED}, {shapeOfBcqDense, checkBcq<1>, slotMask({4})}},
        {{BCQ_GATHER}, {shapeOfBcqGather, checkBcq<0>, slotMask({3})}},
    };
}

}  // namespace arenascope
