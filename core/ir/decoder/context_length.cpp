#include "core/ir/decoder/context_length.h"

#include "core/ir/decoder/decoder.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/result_shapes.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/operators/value_folding.h"
#include "core/ir/operators/view_rules.h"
#include "core/ir/ruled_out.h"
#include "core/ir/shape_inference.h"
#include "core/ir/what_if/constants.h"

namespace arenascope {
namespace {

class ContextChange {
public:
    ContextChange(Model& model, GraphIndex index, Decoder decoder, std::int32_t context)
        : model_(model),
          graph_(model.graphs[index]),
          before_(graph_),
          constants_(model, index),
          decoder_(std::move(decoder)),
          context_(context) {}

    void apply() {
        require(context_ >= decoder_.tokens, "one run takes {}", counted(decoder_.tokens, "token"));
        for (const CachePart& part : decoder_.cache) {
            lengthen(part.tensor, part.axis);
        }
        for (const auto* tensors : {&decoder_.masks, &decoder_.maskConstants}) {
            for (const TensorIndex mask : *tensors) {
                lengthen(mask, graph_.tensors[mask].shape.size() - 1);
            }
        }
        for (const TensorIndex table : decoder_.positionTables) {
            if (Tensor& tensor = graph_.tensors[table]; tensor.shape.front() < context_) {
                tensor.shape.front() = context_;
                imagine(tensor);
            }
        }
        for (Operator& op : graph_.operators) {
            if (op.children().empty() &&
                std::ranges::any_of(op.inputs, [&](TensorIndex input) { return hasChanged(input); })) {
                adaptSizes(op);
                follow(op);
            }
        }
    }

private:
    [[nodiscard]] bool hasChanged(TensorIndex index) const {
        return before_.tensors.has(index) &&
               (graph_.tensors[index].shape != before_.tensors[index].shape ||
                graph_.tensors[index].foldedValues != before_.tensors[index].foldedValues);
    }

    void imagine(Tensor& constant) {
        what_if::forgetValues(constant);
        model_.needsExport = true;
        model_.imagined = model_.imagined.value_or(Model::Imagined{model_.fileBytes()});
    }

    void lengthen(TensorIndex index, std::size_t axis) {
        Tensor& tensor = graph_.tensors[index];
        tensor.shape[axis] = toDimension(std::int64_t{tensor.shape[axis]} + context_ - decoder_.context);
        if (!tensor.signature.empty()) {
            tensor.signature[axis] = tensor.shape[axis];
        }
        model_.needsExport = model_.needsExport || tensor.variable;
        if (tensor.isConstant()) {
            imagine(tensor);
        }
    }

    /// The dimension that stands for the context is the one that starts where the input's does.
    static Shape reshaped(Shape shape, const Shape& was, const Shape& now) {
        const auto changed = static_cast<std::size_t>(std::ranges::mismatch(was, now).in1 - was.begin());
        const std::int64_t outer = elementCount(subShape(was, 0, changed));
        std::size_t axis = 0;
        while (axis + 1 < shape.size() && elementCount(subShape(shape, 0, axis + 1)) <= outer) {
            ++axis;
        }
        require(!shape.empty() && changed < was.size() && was[changed] > 0 && shape[axis] % was[changed] == 0,
                "a RESHAPE cuts the context into pieces");
        shape[axis] = toDimension(std::int64_t{shape[axis]} / was[changed] * now[changed]);
        return shape;
    }

    /// Converters write the lengths that they saw into constants.
    void adaptSizes(Operator& op) {
        const std::size_t slot = isOneOf(op.code, {OpCode::SLICE, OpCode::STRIDED_SLICE}) ? 2 : 1;
        const bool hasConstant = slot < op.inputs.size() && op.inputs[slot].valid() &&
                                 graph_.tensors[op.inputs[slot]].isConstant();
        if (!isOneOf(op.code,
                     {OpCode::RESHAPE, OpCode::BROADCAST_TO, OpCode::SLICE, OpCode::STRIDED_SLICE}) ||
            (!hasConstant && op.inputs.size() > 1) || !hasChanged(op.inputs[0]) ||
            graph_.tensors[op.outputs[0]].dynamic) {
            return;
        }
        const Shape was = before_.tensors[op.inputs[0]].shape;
        const Shape now = graph_.tensors[op.inputs[0]].shape;
        const Operands operands = operandsOf(graph_, op);
        const Integers listed = hasConstant ? integerValues(operands.input(slot)) : Integers();
        const Shape given =
            op.code == OpCode::RESHAPE ? requestedShape(operands) : Shape(listed.begin(), listed.end());
        Shape wanted = op.code == OpCode::RESHAPE ? reshaped(operands.output().shape, was, now) : given;
        for (std::size_t axis = 0; axis < wanted.size() && wanted.size() == given.size(); ++axis) {
            const std::size_t source =
                axis - (op.code == OpCode::BROADCAST_TO ? wanted.size() - was.size() : 0);
            if (op.code == OpCode::RESHAPE) {
                wanted[axis] = given[axis] == -1 ? -1 : wanted[axis];
            } else if (source < was.size() && given[axis] == was[source]) {
                wanted[axis] = now[source];
            }
        }
        if (wanted != given) {
            model_.needsExport = true;
            op.options.dims = op.code == OpCode::RESHAPE ? wanted : op.options.dims;
            if (hasConstant) {
                constants_.setValues(op, slot, wanted);
            }
        }
    }

    void follow(const Operator& op) {
        const Operands operands = operandsOf(graph_, op);
        const KnownShapes shapes = resultShapes(operands, Trust::Changed, {});
        for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
            require(shapes[slot] && op.outputs[slot].valid(), "the shape after {} cannot be worked out",
                    op.typeName());
            graph_.tensors[op.outputs[slot]].shape = *shapes[slot];
        }
        std::vector<Integers> values = foldValues(operands);
        for (std::size_t slot = 0; slot < values.size(); ++slot) {
            graph_.tensors[op.outputs[slot]].foldedValues = std::move(values[slot]);
        }
    }

    Model& model_;
    Graph& graph_;
    Graph before_;
    what_if::Constants constants_;
    Decoder decoder_;
    std::int32_t context_;
};

}  // namespace

ModelPtr withContext(const Model& model, GraphIndex entry, std::int32_t context) {
    const std::optional<Decoder> own = decoderOf(model.graphs[entry]);
    ruleOutUnless(own.has_value(),
                  "{}: it has no key-value cache, so {} does not apply; give other sizes with {}", model.name,
                  mention("context"), mention("shape"));
    if (own->context == context) {
        return nullptr;
    }
    Model changed = inferShapes(model, entry, {});
    try {
        for (const GraphIndex graph : changed.graphs.indexes()) {
            if (std::optional<Decoder> decoder = decoderOf(changed.graphs[graph])) {
                ContextChange(changed, graph, std::move(*decoder), context).apply();
            }
        }
    } catch (const InputError& error) {
        throw RuledOut(sentence("{}: its context cannot be {}: {}", model.name, counted(context, "token"),
                                sentenceOf(error)));
    }
    if (changed.imagined) {
        changed.imagined->fileBytes += std::max(changed.constantBytes() - model.constantBytes(), 0_B);
    }
    return std::make_shared<const Model>(std::move(changed));
}

}  // namespace arenascope
