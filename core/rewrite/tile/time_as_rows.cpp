#include "core/rewrite/tile/time_as_rows.h"

#include "core/ir/operator_rules.h"
#include "core/ir/operators/shape_math.h"
#include "core/model_file/splice.h"

namespace arenascope {

namespace {

/// Of the shape [1, time, channels] or [1, 1, time, channels].
bool isSequence(const Tensor& tensor) {
    return isPlainTensor(tensor) && !tensor.isConstant() && tensor.rank() >= 3 && tensor.rank() <= 4 &&
           tensor.shape[0] == 1 && (tensor.rank() == 3 || tensor.shape[1] == 1);
}

Shape shapeInRows(const Tensor& sequence) {
    return {1, sequence.shape.rbegin()[1], 1, sequence.shape.back()};
}

bool slidesAlongTime(const Operands& operands) {
    const OperatorRule* rule = ruleFor(operands.op->code);
    if (rule == nullptr || rule->sharing != Sharing::RowWindow || !isSequence(operands.input()) ||
        !isSequence(operands.output())) {
        return false;
    }
    if (!rule->weights) {
        return operands.options().filterHeight == 1;
    }
    const Tensor& filter = operands.input(1);
    return filter.isConstant() && !filter.encoded && filter.shape[1] == 1 &&
           (!operands.hasInput(2) || operands.input(2).isConstant());
}

class TimeTurner {
public:
    explicit TimeTurner(ModelEdit& edit) : edit_(edit), splice_(edit) {}

    void turn() {
        for (const OperatorIndex index : splice_.order()) {
            const Operands operands = operandsOf(edit_.graph(), edit_[index]);
            const OperatorRule* rule = ruleFor(operands.op->code);
            if (slidesAlongTime(operands)) {
                replace(index, turnedWindow(edit_[index]));
            } else if (rule != nullptr && leavesTime(operands, *rule)) {
                readTwin(index, *rule);
            } else if (rule == nullptr || operands.outputs.size() != 1 || operands.outputs[0] == nullptr ||
                       !isSequence(operands.output()) || operands.inputs.empty() ||
                       std::ranges::count(operands.inputs, nullptr) > 0) {
                continue;
            } else if (rule->sharing == Sharing::View && isSequence(operands.input()) &&
                       shapeInRows(operands.input()) == shapeInRows(operands.output()) &&
                       operands.input().quantization == operands.output().quantization) {
                const TensorIndex made = operands.op->outputs[0];
                handBack(index, made, twinOf(operands.op->inputs[0], index));
            } else if (followsTime(operands, *rule)) {
                replace(index, turnedParameters(edit_[index]));
            }
        }
        splice_.finish();
    }

private:
    /// It treats all times alike, or only pads or joins them.
    static bool followsTime(const Operands& operands, const OperatorRule& rule) {
        const Tensor& made = operands.output();
        if (operands.op->code == OpCode::PAD) {
            return operands.inputs.size() == 2 && isSequence(operands.input()) &&
                   operands.input(1).isConstant();
        }
        const bool joins = operands.op->code == OpCode::CONCATENATION;
        return (rule.sharing == Sharing::Elementwise ||
                (joins && normalAxis(operands.options().axis, made.shape.size()) + 2 >= made.shape.size())) &&
               std::ranges::all_of(operands.inputs, [&](const Tensor* input) {
                   return isSequence(*input) ||
                          (!joins && input->isConstant() &&
                           input->elements() == (input->shape.empty() ? 1 : input->shape.back()));
               });
    }

    /// It flattens a sequence or takes its mean over time, and so can read the twin, which saves a copy.
    [[nodiscard]] bool leavesTime(const Operands& operands, const OperatorRule& rule) const {
        if (!operands.hasInput(0) || !twins_.contains(operands.op->inputs[0])) {
            return false;
        }
        if (rule.sharing == Sharing::View) {
            return !operands.output().dynamic && !isSequence(operands.output());
        }
        return operands.op->code == OpCode::MEAN && operands.input(1).isConstant() &&
               operands.output().rank() == 2 && !operands.options().keepDims &&
               !listedAxes(operands.input(1), operands.input().shape.size()).back() &&
               listedAxes(operands.input(1), operands.input().shape.size()).rbegin()[1];
    }

    void readTwin(OperatorIndex index, const OperatorRule& rule) {
        const TensorIndex twin = twins_.at(edit_[index].inputs[0]);
        if (rule.sharing == Sharing::View) {
            addReshape(index, twin, edit_[index].outputs[0]);
            splice_.remove(index);
        } else {
            const TensorIndex axes = edit_.addIntegers({2}, {1, 2});
            edit_[index].inputs = {twin, axes};
        }
    }

    Operator turnedWindow(Operator op) {
        OperatorOptions& options = op.options;
        options.strideHeight = std::exchange(options.strideWidth, 1);
        options.dilationHeight = std::exchange(options.dilationWidth, 1);
        options.filterHeight = std::exchange(options.filterWidth, 1);
        if (op.inputs.size() > 1) {
            Tensor filter = edit_[op.inputs[1]];
            std::swap(filter.shape[1], filter.shape[2]);
            filter.signature.clear();
            op.inputs[1] = edit_.addTensor(std::move(filter), op.inputs[1]);
        }
        return op;
    }

    Operator turnedParameters(Operator op) {
        const std::size_t rank = edit_[op.outputs[0]].shape.size();
        if (op.code == OpCode::PAD) {
            const Integers widths = integerValues(edit_[op.inputs[1]]);
            const auto width = [&](std::size_t back) {
                return toDimension(widths.rbegin()[static_cast<std::ptrdiff_t>(back)]);
            };
            op.inputs[1] = edit_.addIntegers({4, 2}, {0, 0, width(3), width(2), 0, 0, width(1), width(0)});
        } else if (op.code == OpCode::CONCATENATION) {
            op.options.axis = normalAxis(op.options.axis, rank) + 1 == rank ? 3 : 1;
        }
        return op;
    }

    void addReshape(OperatorIndex before, TensorIndex from, TensorIndex to) {
        const Shape shape = edit_[to].shape;
        const TensorIndex sizes = edit_.addIntegers({static_cast<std::int32_t>(shape.size())}, shape);
        splice_.putBefore(
            before,
            edit_.addOperator({OpCode::RESHAPE, {from, sizes}, {to}, {.present = true, .dims = shape}}));
    }

    TensorIndex twinOf(TensorIndex sequence, OperatorIndex reader) {
        const auto [twin, isNew] = twins_.try_emplace(sequence);
        if (isNew) {
            twin->second = splice_.reshapedTwin(sequence, shapeInRows(edit_[sequence]));
            addReshape(reader, sequence, twin->second);
        }
        return twin->second;
    }

    /// Whoever still reads the operator's result gets it from the twin.
    void handBack(OperatorIndex old, TensorIndex made, TensorIndex twin) {
        twins_[made] = twin;
        addReshape(old, twin, made);
        splice_.remove(old);
    }

    void replace(OperatorIndex old, Operator op) {
        for (TensorIndex& input : op.inputs) {
            input = input.valid() && !edit_[input].isConstant() ? twinOf(input, old) : input;
        }
        const TensorIndex made = op.outputs[0];
        const TensorIndex twin = op.outputs[0] = splice_.reshapedTwin(made, shapeInRows(edit_[made]));
        const OperatorIndex copy = edit_.copyOperator(old);
        edit_[copy] = std::move(op);
        splice_.putBefore(old, copy);
        handBack(old, made, twin);
    }

    ModelEdit& edit_;
    Splice splice_;
    std::map<TensorIndex, TensorIndex> twins_;
};

}  // namespace

ModelPtr withTimeAsRows(const ModelPtr& model) {
    const Graph& graph = model->graphs[mainGraph];
    // The one pixel after a global pool is no sequence.
    if (std::ranges::none_of(graph.operators, [&](const Operator& op) {
            const Operands operands = operandsOf(graph, op);
            return slidesAlongTime(operands) && operands.output().shape[2] > 1;
        })) {
        return nullptr;
    }
    ModelEdit edit(model);
    TimeTurner(edit).turn();
    edit.removeUnusedTensors();
    return edit.apply();
}

}  // namespace arenascope
