#include "core/ir/operators/value_folding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ir/operators/selection.h"

namespace arenascope {
namespace {

/// Nothing where the operator does not fold, or where its kernel would fail.
using Folded = std::optional<std::int64_t>;

bool isShortIndexList(const Tensor* tensor) {
    constexpr std::int64_t longest = 64;
    return tensor != nullptr && (tensor->type == ElementType::Int32 || tensor->type == ElementType::Int64) &&
           !tensor->quantization.present() && !tensor->dynamic && tensor->elements() <= longest;
}

/// Both values are within 32 bits, so nothing here overflows.
Folded foldPair(OpCode code, std::int64_t left, std::int64_t right) {
    const auto floorQuotient = [&] {
        return static_cast<std::int64_t>(std::floor(static_cast<double>(left) / static_cast<double>(right)));
    };
    switch (code) {
        case OpCode::ADD:
        case OpCode::SUM: return left + right;
        case OpCode::SUB: return left - right;
        case OpCode::MUL:
        case OpCode::REDUCE_PROD: return left * right;
        case OpCode::MAXIMUM: return std::max(left, right);
        case OpCode::MINIMUM: return std::min(left, right);
        case OpCode::DIV: return right == 0 ? Folded() : left / right;
        case OpCode::FLOOR_DIV: return right == 0 ? Folded() : floorQuotient();
        case OpCode::FLOOR_MOD: return right == 0 ? Folded() : left - floorQuotient() * right;
        default: return std::nullopt;
    }
}

bool fitsFolding(Folded value) {
    return value && std::in_range<std::int32_t>(*value);
}

/// Element `index` of the only output of an operator on scalars and vectors.
Folded foldElement(const Operands& operands, const std::vector<Integers>& inputs, std::int64_t index) {
    const OpCode code = operands.op->code;
    const auto element = [&](std::size_t slot) { return inputs[slot][index % std::ssize(inputs[slot])]; };
    switch (code) {
        case OpCode::BROADCAST_TO:
        case OpCode::TILE: return element(0);
        case OpCode::FILL: return element(1);
        case OpCode::NEG: return -element(0);
        case OpCode::RANGE: return inputs[0][0] + index * inputs[2][0];
        case OpCode::GATHER:
            return element(1) >= 0 && element(1) < std::ssize(inputs[0]) ? inputs[0][element(1)] : Folded();
        case OpCode::SUM:
        case OpCode::REDUCE_PROD: {
            Folded total = code == OpCode::SUM ? 0 : 1;
            for (const std::int64_t value : inputs[0]) {
                total = fitsFolding(total) ? foldPair(code, *total, value) : Folded();
            }
            return inputs[1].empty() ? element(0) : total;
        }
        default:
            return inputs.size() == 2 && !inputs[0].empty() && !inputs[1].empty()
                       ? foldPair(code, element(0), element(1))
                       : Folded();
    }
}

std::vector<Integers> foldElements(const Operands& operands, const std::vector<Integers>& inputs) {
    Integers values;
    for (std::int64_t index = 0; index < operands.output().elements(); ++index) {
        const Folded value = foldElement(operands, inputs, index);
        if (!fitsFolding(value)) {
            return {};
        }
        values.push_back(*value);
    }
    return {values};
}

std::vector<Integers> foldSelections(const Operands& operands, const Integers& whole) {
    std::vector<Integers> outputs;
    for (const TensorPart& part : selections(operands)) {
        const AxisRange range = part.axes.empty() ? AxisRange{.count = 1} : part.axes.front();
        Integers& values = outputs.emplace_back(range.count);
        for (std::int64_t index = 0; index < range.count; ++index) {
            values[index] = whole[range.start + index * range.step];
        }
    }
    return outputs;
}

std::vector<Integers> foldKnownInputs(const Operands& operands, const std::vector<Integers>& inputs) {
    using enum OpCode;
    const OpCode code = operands.op->code;
    if (code == CAST || code == RESHAPE || code == SQUEEZE || code == EXPAND_DIMS) {
        return {inputs.front()};
    }
    if ((code == PACK || code == CONCATENATION) &&
        (operands.options().axis == 0 || operands.output().rank() == 1)) {
        Integers joined;
        for (const Integers& part : inputs) {
            joined.insert(joined.end(), part.begin(), part.end());
        }
        return {joined};
    }
    if (std::ranges::any_of(operands.inputs, [](const Tensor* input) { return input->rank() > 1; })) {
        return {};
    }
    if (code == SLICE || code == STRIDED_SLICE || code == SPLIT || code == SPLIT_V || code == UNPACK ||
        code == REVERSE_V2) {
        return foldSelections(operands, inputs[selectedSlot(code)]);
    }
    return operands.outputs.size() == 1 ? foldElements(operands, inputs) : std::vector<Integers>{};
}

}  // namespace

std::vector<Integers> foldValues(const Operands& operands) {
    if (operands.inputs.empty() || operands.outputs.empty() ||
        !std::ranges::all_of(operands.outputs, isShortIndexList) ||
        operands.options().activation != Activation::None) {
        return {};
    }
    if (operands.op->code == OpCode::SHAPE) {
        return {Integers(operands.input().shape.begin(), operands.input().shape.end())};
    }
    if (operands.op->code == OpCode::RANK) {
        return {Integers{operands.input().rank()}};
    }
    std::vector<Integers> inputs;
    for (const Tensor* input : operands.inputs) {
        if (!isShortIndexList(input) || !hasValues(*input)) {
            return {};
        }
        inputs.push_back(integerValues(*input));
        if (!std::ranges::all_of(inputs.back(), fitsFolding)) {
            return {};
        }
    }
    return foldKnownInputs(operands, inputs);
}

}  // namespace arenascope
