#include <numeric>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/shape_math.h"
#include "core/model_file/splice.h"
#include "core/simplify/simplifications.h"

namespace arenascope {

// An export from PyTorch turns its images to channels-first and back around the operators that do not care:
//
//     CONV_2D -> TRANSPOSE -> RELU -> ADD -> TRANSPOSE -> CONV_2D     becomes     CONV_2D -> RELU -> ADD ->
//     CONV_2D
//
// A region is such a stretch of tensors. Each of them gets a twin in the order of axes that the first
// TRANSPOSE reads, the region's operators work on the twins, and only what others still read is turned back.

namespace {

/// Axis N of the result is axis `permutation[N]` of the source.
using Permutation = std::vector<std::int32_t>;

Shape permuted(const Shape& shape, const Permutation& permutation) {
    Shape result(shape.size());
    std::ranges::transform(permutation, result.begin(), [&](std::int32_t axis) { return shape[axis]; });
    return result;
}

Permutation inverseOf(const Permutation& permutation) {
    Permutation inverse(permutation.size());
    for (std::size_t axis = 0; axis < permutation.size(); ++axis) {
        inverse[permutation[axis]] = static_cast<std::int32_t>(axis);
    }
    return inverse;
}

class TransposeCanceller {
public:
    TransposeCanceller(ModelEdit& edit, bool fixesShapes)
        : edit_(edit), splice_(edit), fixesShapes_(fixesShapes) {
        for (const OperatorIndex op : splice_.order()) {
            turns_.emplace(op, turns_.size());
        }
    }

    void cancel() {
        for (const OperatorIndex op : splice_.order()) {
            if (const Permutation permutation = permutationOf(op);
                !permutation.empty() && !taken_.contains(op)) {
                if (const Region region = regionAfter(op, permutation); gainOf(region) > 0) {
                    turn(region);
                }
            }
        }
        splice_.finish();
    }

private:
    struct Region {
        OperatorIndex first;
        Permutation permutation;
        std::set<TensorIndex> tensors;
        std::map<std::size_t, OperatorIndex> operators;  ///< By their turns.
    };

    /// Empty unless it is a TRANSPOSE that only moves values, along constant axes.
    [[nodiscard]] Permutation permutationOf(OperatorIndex index) const {
        if (!index.valid() || edit_.graph().operators[index].code != OpCode::TRANSPOSE) {
            return {};
        }
        const Operands operands = operandsOf(edit_.graph(), edit_.graph().operators[index]);
        if (!operands.input(1).isConstant() || !hasValues(operands.input(1)) || !canTurn(operands.input()) ||
            operands.input().quantization != operands.output().quantization) {
            return {};
        }
        Permutation permutation;
        for (const std::int64_t axis : integerValues(operands.input(1))) {
            permutation.push_back(static_cast<std::int32_t>(normalAxis(axis, operands.input().shape.size())));
        }
        return permutation;
    }

    [[nodiscard]] bool canTurn(const Tensor& tensor) const {
        return isPlainTensor(tensor) && (fixesShapes_ || std::ranges::count(tensor.signature, -1) == 0);
    }

    /// It does the same in any order of axes, once its parameters are turned too.
    [[nodiscard]] bool ignoresOrder(OperatorIndex index, std::size_t rank) const {
        const OperatorRule* rule = index.valid() ? ruleFor(edit_.graph().operators[index].code) : nullptr;
        if (rule == nullptr || taken_.contains(index)) {
            return false;
        }
        const Operands operands = operandsOf(edit_.graph(), edit_.graph().operators[index]);
        const bool isPad = operands.op->code == OpCode::PAD || operands.op->code == OpCode::PADV2;
        const auto suits = [&](const Tensor* tensor) {
            return tensor != nullptr && canTurn(*tensor) &&
                   (tensor->isConstant() || tensor->shape.size() == rank);
        };
        return (rule->sharing == Sharing::Elementwise || operands.op->code == OpCode::CONCATENATION ||
                (isPad && operands.input(1).isConstant())) &&
               std::ranges::all_of(operands.inputs, suits) && suits(operands.outputs.at(0));
    }

    Region regionAfter(OperatorIndex first, const Permutation& permutation) {
        Region region{first, permutation};
        for (std::vector<TensorIndex> open = edit_[first].outputs; !open.empty();) {
            const TensorIndex tensor = open.back();
            open.pop_back();
            if (edit_[tensor].isConstant() || !region.tensors.insert(tensor).second) {
                continue;
            }
            std::vector<OperatorIndex> neighbours = splice_.readersOf(tensor);
            neighbours.push_back(splice_.producerOf(tensor));
            for (const OperatorIndex op : neighbours) {
                if (ignoresOrder(op, permutation.size())) {
                    taken_.insert(op);
                    region.operators[turns_.at(op)] = op;
                    open.push_back(edit_[op].outputs[0]);
                    std::ranges::copy(edit_[op].inputs, std::back_inserter(open));
                }
            }
        }
        return region;
    }

    [[nodiscard]] bool isInside(const Region& region, OperatorIndex op) const {
        return op.valid() && region.operators.contains(turns_.at(op));
    }

    [[nodiscard]] bool entersWith(const Region& region, OperatorIndex op) const {
        return !taken_.contains(op) && permutationOf(op) == region.permutation;
    }

    /// It only brings a tensor back to the order of its twin.
    [[nodiscard]] bool leaves(const Region& region, OperatorIndex op) const {
        if (taken_.contains(op) || permutationOf(op) != inverseOf(region.permutation)) {
            return false;
        }
        const TensorIndex made = edit_.graph().operators[op].outputs[0];
        return !splice_.isOutput(made) && !region.tensors.contains(made);
    }

    /// How many TRANSPOSEs fewer there would be.
    [[nodiscard]] std::int64_t gainOf(const Region& region) const {
        std::int64_t gain = 0;
        for (const TensorIndex tensor : region.tensors) {
            bool staysInUse = splice_.isOutput(tensor);
            for (const OperatorIndex reader : splice_.readersOf(tensor)) {
                gain += leaves(region, reader) ? 1 : 0;
                staysInUse = staysInUse || !(leaves(region, reader) || isInside(region, reader));
            }
            const OperatorIndex producer = splice_.producerOf(tensor);
            const bool enters = entersWith(region, producer);
            gain += (enters ? 1 : 0) - (staysInUse || !(enters || isInside(region, producer)) ? 1 : 0);
        }
        return gain;
    }

    void addTranspose(const Region& region, OperatorIndex before, TensorIndex from,
                      const Permutation& permutation, TensorIndex to) {
        const TensorIndex axes =
            edit_.addIntegers({static_cast<std::int32_t>(permutation.size())}, permutation);
        const OperatorIndex added = edit_.copyOperator(region.first);
        edit_[added].inputs = {from, axes};
        edit_[added].outputs = {to};
        splice_.putBefore(before, added);
    }

    /// For a tensor that has no twin yet: a constant, or one that comes from elsewhere.
    TensorIndex addTwin(const Region& region, OperatorIndex before, TensorIndex tensor) {
        if (Tensor constant = edit_[tensor]; constant.isConstant()) {
            if (constant.elements() == 1) {
                return tensor;
            }
            constant.shape.insert(constant.shape.begin(), region.permutation.size() - constant.shape.size(),
                                  1);
            constant.signature.clear();
            tensor = edit_.addTensor(std::move(constant), tensor);
        }
        const Permutation back = inverseOf(region.permutation);
        const TensorIndex twin = splice_.reshapedTwin(tensor, permuted(edit_[tensor].shape, back));
        addTranspose(region, before, tensor, back, twin);
        return twin;
    }

    TensorIndex turnedPaddings(TensorIndex paddings, const Permutation& back) {
        const Integers widths = integerValues(edit_[paddings]);
        std::vector<std::int32_t> turned;
        for (const std::size_t axis : back) {
            turned.insert(turned.end(),
                          {toDimension(widths.at(2 * axis)), toDimension(widths.at(2 * axis + 1))});
        }
        return edit_.addIntegers({static_cast<std::int32_t>(back.size()), 2}, turned);
    }

    void turnOperator(const Region& region, OperatorIndex index, std::map<TensorIndex, TensorIndex>& twins) {
        const Permutation back = inverseOf(region.permutation);
        Operator op = edit_[index];
        for (std::size_t slot = 0; slot < op.inputs.size(); ++slot) {
            TensorIndex& input = op.inputs[slot];
            if ((ruleFor(op.code)->shapeInputs >> std::min<std::size_t>(slot, 2) & 1U) != 0) {
                input = turnedPaddings(input, back);
            } else {
                input = twins.contains(input) ? twins[input] : twins[input] = addTwin(region, index, input);
            }
        }
        if (op.code == OpCode::CONCATENATION) {
            op.options.axis = region.permutation[normalAxis(op.options.axis, back.size())];
        }
        const TensorIndex made = op.outputs[0];
        op.outputs = {twins[made] = splice_.reshapedTwin(made, permuted(edit_[made].shape, back))};
        const OperatorIndex copy = edit_.copyOperator(index);
        edit_[copy] = std::move(op);
        splice_.putBefore(index, copy);
        addTranspose(region, index, twins[made], region.permutation, made);
        splice_.remove(index);
    }

    void turn(const Region& region) {
        std::map<TensorIndex, TensorIndex> twins;
        std::vector<TensorIndex> own;  // The twin of any other is made for one reader, and may come late.
        for (const TensorIndex tensor : region.tensors) {
            if (const OperatorIndex producer = splice_.producerOf(tensor); entersWith(region, producer)) {
                twins[tensor] = edit_[producer].inputs[0];
                taken_.insert(producer);
                own.push_back(tensor);
            } else if (isInside(region, producer)) {
                own.push_back(tensor);
            }
        }
        for (const auto& [turn, op] : region.operators) {
            turnOperator(region, op, twins);
        }
        for (const TensorIndex tensor : own) {
            for (const OperatorIndex reader : splice_.readersOf(tensor)) {
                if (leaves(region, reader)) {
                    splice_.redirect(edit_[reader].outputs[0], twins[tensor]);
                    taken_.insert(reader);
                }
            }
        }
    }

    ModelEdit& edit_;
    Splice splice_;
    bool fixesShapes_;
    std::map<OperatorIndex, std::size_t> turns_;
    std::set<OperatorIndex> taken_;  ///< They belong to a region already.
};

}  // namespace

std::int64_t cancelTransposes(ModelEdit& edit, bool fixesShapes) {
    // Those of constants are only there until they are folded.
    const auto count = [&] {
        return std::ranges::count_if(edit.order(), [&](OperatorIndex op) {
            return edit[op].code == OpCode::TRANSPOSE && !edit[edit[op].inputs[0]].isConstant();
        });
    };
    const std::int64_t before = count();
    TransposeCanceller(edit, fixesShapes).cancel();
    return before - count();
}

}  // namespace arenascope
