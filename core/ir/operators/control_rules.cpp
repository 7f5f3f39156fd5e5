#include "core/ir/operators/control_rules.h"

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"

namespace arenascope {
namespace {

void checkCall(const Operands& operands) {
    requireCounts(operands, 0, anyCount, anyCount);
}

void checkCallOnce(const Operands& operands) {
    requireCounts(operands, 0, 0, 0);
}

void checkIf(const Operands& operands) {
    requireCounts(operands, 1, anyCount, anyCount);
    requireType(operands.input(), "the condition", {ElementType::Bool});
}

void checkWhile(const Operands& operands) {
    requireCounts(operands, 0, anyCount, operands.inputs.size());
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        requireType(operands.output(slot), fmt::format("output {}", slot), {operands.input(slot).type});
    }
}

void requireHandle(const Tensor& tensor) {
    requireType(tensor, "the variable's handle", {ElementType::Resource, ElementType::Int32});
}

void checkVariableHandle(const Operands& operands) {
    requireCounts(operands, 0, 0);
    requireHandle(operands.output());
}

template <std::size_t Inputs, std::size_t Outputs>
void checkVariableAccess(const Operands& operands) {
    requireCounts(operands, Inputs, Inputs, Outputs);
    requireHandle(operands.input());
}

/// `verb` says what the subgraph does with its tensors: "takes" or "returns".
void requireSameTypes(const Graph& caller, std::span<const TensorIndex> outside, const Graph& child,
                      std::span<const TensorIndex> inside, std::string_view verb) {
    if (inside.size() != outside.size()) {
        fail("it {} {}, but the operator has {}", verb, counted(inside.size(), "tensor"), outside.size());
    }
    for (std::size_t index = 0; index < inside.size(); ++index) {
        const ElementType has = child.tensors[inside[index]].type;
        const ElementType wanted = caller.tensors[outside[index]].type;
        require(has == wanted, "it {} {} at position {}, but the operator has {}", verb, typeName(has), index,
                typeName(wanted));
    }
}

}  // namespace

std::span<const TensorIndex> argumentsOf(const Operator& op) {
    return std::span(op.inputs).subspan(op.code == OpCode::IF ? 1 : 0);
}

void checkChildren(const Model& model, const Graph& caller, const Operator& op) {
    bool isCondition = op.code == OpCode::WHILE;
    for (const GraphIndex index : op.children()) {
        require(model.graphs.has(index), "there is no subgraph {}", index);
        const Graph& child = model.graphs[index];
        within(fmt::format("subgraph {}", index), [&] {
            requireSameTypes(caller, argumentsOf(op), child, child.inputs, "takes");
            if (isCondition) {
                require(child.outputs.size() == 1, "a condition returns one tensor, not {}",
                        child.outputs.size());
                requireType(child.tensors[child.outputs.front()], "the condition", {ElementType::Bool});
            } else {
                requireSameTypes(caller, op.outputs, child, child.outputs, "returns");
            }
        });
        isCondition = false;
    }
}

/// The shapes of a call's outputs come from its subgraphs, which only `inferShapes` sees.
RuleRows controlRules() {
    using enum OpCode;
    return {
        {{CALL, STABLEHLO_COMPOSITE}, {declaredShapes, checkCall}},
        {{CALL_ONCE}, {declaredShapes, checkCallOnce}},
        {{IF}, {declaredShapes, checkIf}},
        {{WHILE}, {declaredShapes, checkWhile}},
        {{VAR_HANDLE}, {declaredShapes, checkVariableHandle}},
        {{READ_VARIABLE}, {declaredShapes, checkVariableAccess<1, 1>}},
        {{ASSIGN_VARIABLE}, {declaredShapes, checkVariableAccess<2, 0>}},
    };
}

}  // namespace arenascope
