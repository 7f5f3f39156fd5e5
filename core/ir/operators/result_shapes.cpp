#include "core/ir/operators/result_shapes.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/operators/view_rules.h"

namespace arenascope {
namespace {

template <typename Test>
bool anyInput(const Operands& operands, const Test& test) {
    return std::ranges::any_of(operands.inputs,
                               [&](const Tensor* input) { return input != nullptr && test(*input); });
}

template <typename Test>
KnownShapes declaredWhere(const Operands& operands, const Test& isBelieved) {
    KnownShapes shapes(operands.outputs.size());
    for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
        if (const Tensor* output = operands.outputs[slot]; output != nullptr && isBelieved(*output)) {
            shapes[slot] = output->shape;
        }
    }
    return shapes;
}

/// A free dimension that no input has depends on the values, as the count of UNIQUE does.
KnownShapes shapesWithoutRule(const Operands& operands, Trust trust) {
    const bool inputIsFree = anyInput(operands, hasFreeDimension);
    const bool inputIsDynamic = anyInput(operands, [](const Tensor& input) { return input.dynamic; });
    return declaredWhere(operands, [&](const Tensor& output) {
        return trust != Trust::Changed && !inputIsDynamic && (inputIsFree || !hasFreeDimension(output));
    });
}

/// A loop over time cuts a tensor at the step's number, and joins it again. The converter knows the sizes
/// that stay the same in every round, and says so with a fixed shape.
KnownShapes shapesBeyondRule(const Operands& operands, Trust trust) {
    const OpCode code = operands.op->code;
    const bool cutsOrJoins =
        code == OpCode::SLICE || code == OpCode::STRIDED_SLICE || code == OpCode::CONCATENATION;
    return declaredWhere(operands, [&](const Tensor& output) {
        return cutsOrJoins && trust == Trust::AsInFile && !hasPlaceholderShape(output);
    });
}

bool ruleCanTell(const OperatorRule& rule, const Operands& operands) {
    for (std::size_t slot = 0; rule.shapeInputs >> slot != 0; ++slot) {
        if ((rule.shapeInputs >> slot & 1U) != 0 && operands.hasInput(slot) &&
            !hasValues(operands.input(slot))) {
            return false;
        }
    }
    return !anyInput(operands, [](const Tensor& input) { return input.dynamic; });
}

std::vector<Shape> shapesFromRule(const OperatorRule& rule, const Operands& operands, BatchChange batch) {
    if (operands.op->code == OpCode::RESHAPE && batch.from != batch.to) {
        // A converter writes the batch that it saw into the constant shape.
        Shape shape = requestedShape(operands);
        if (!shape.empty() && (shape[0] == 1 || shape[0] == batch.from) &&
            std::ranges::count(shape, -1) == 0) {
            shape[0] = batch.to;
            if (elementCount(shape) == operands.input().elements()) {
                return {shape};
            }
        }
    }
    return rule.outputShapes(operands);
}

void requireAgreement(const Tensor& declared, const Shape& inferred, const Operands& operands) {
    if (inferred == declared.shape || hasPlaceholderShape(declared)) {
        return;
    }
    // Old converters add and drop dimensions of 1, but never where an operator keeps its input's shape.
    if (withoutOnes(inferred) != withoutOnes(declared.shape) ||
        (!inferred.empty() && inferred == operands.input().shape)) {
        fail("its inputs give an output of the shape {}, but the file says {}", shapeText(inferred),
             shapeText(declared.shape));
    }
}

/// A guess stands as long as the file agrees with what follows from it; it never makes the file wrong.
bool guessHolds(const OperatorRule& rule, const Operands& operands) {
    try {
        return rule.outputShapes(operands) == declaredShapes(operands);
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

bool hasFreeDimension(const Tensor& tensor) {
    return std::ranges::count(tensor.signature, -1) > 0;
}

bool hasPlaceholderShape(const Tensor& tensor) {
    return tensor.shape.empty() || hasFreeDimension(tensor);
}

KnownShapes resultShapes(const Operands& operands, Trust trust, BatchChange batch) {
    const OperatorRule* rule = ruleFor(*operands.op);
    if (rule == nullptr) {
        return shapesWithoutRule(operands, trust);
    }
    if (!ruleCanTell(*rule, operands) || (trust == Trust::Guessed && !guessHolds(*rule, operands))) {
        return shapesBeyondRule(operands, trust);
    }
    const std::vector<Shape> shapes = shapesFromRule(*rule, operands, batch);
    for (std::size_t slot = 0; trust == Trust::AsInFile && slot < shapes.size(); ++slot) {
        if (operands.outputs[slot] != nullptr) {
            requireAgreement(operands.output(slot), shapes[slot], operands);
        }
    }
    return {shapes.begin(), shapes.end()};
}

}  // namespace arenascope
