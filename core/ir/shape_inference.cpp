#include "core/ir/shape_inference.h"

#include <algorithm>
#include <set>

#include "core/base/limits.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/control_rules.h"
#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/value_folding.h"
#include "core/ir/operators/view_rules.h"

namespace arenascope {
namespace {

/// A shape for each of some tensors; nothing where only a run can tell.
using KnownShapes = std::vector<std::optional<Shape>>;

KnownShapes shapesIn(const Graph& graph, std::span<const TensorIndex> tensors) {
    KnownShapes shapes;
    shapes.reserve(tensors.size());
    for (const TensorIndex index : tensors) {
        shapes.push_back(graph.tensors[index].dynamic ? std::nullopt
                                                      : std::optional(graph.tensors[index].shape));
    }
    return shapes;
}

/// Converters write an empty shape, or a 1 that the signature calls free, for what they do not know.
bool hasPlaceholderShape(const Tensor& tensor) {
    return tensor.shape.empty() || std::ranges::count(tensor.signature, -1) > 0;
}

void requireAgreement(const Tensor& declared, const Shape& inferred, const Operands& operands) {
    if (inferred == declared.shape || hasPlaceholderShape(declared)) {
        return;
    }
    // Old converters add and drop dimensions of 1, but never where an operator keeps its input's shape.
    const auto withoutOnes = [](Shape shape) {
        std::erase(shape, 1);
        return shape;
    };
    if (withoutOnes(inferred) != withoutOnes(declared.shape) ||
        (!inferred.empty() && inferred == operands.input().shape)) {
        fail("its inputs give an output of the shape {}, but the file says {}", shapeText(inferred),
             shapeText(declared.shape));
    }
}

bool parametersAreKnown(const OperatorRule& rule, const Operands& operands) {
    for (std::size_t slot = 0; rule.shapeInputs >> slot != 0; ++slot) {
        if ((rule.shapeInputs >> slot & 1U) != 0 && operands.hasInput(slot) &&
            !hasValues(operands.input(slot))) {
            return false;
        }
    }
    return true;
}

/// Dimension 0 of the entry graph's inputs, in the file and as asked for.
struct BatchChange {
    std::int32_t from = 1;
    std::int32_t to = 1;
};

/// Visits each graph twice at most: with its first caller's shapes, and with none once a caller has others.
class ShapeInference {
public:
    explicit ShapeInference(const Model& file) : file_(file), model_(file), visits_(file.graphs.size()) {}

    void start(GraphIndex entry, const std::map<TensorIndex, Shape>& inputShapes);
    [[nodiscard]] bool visited(GraphIndex graph) const { return visits_[graph].has_value(); }
    Model& model() { return model_; }

private:
    /// How far the shapes around a tensor can be held against the file's.
    enum class Trust : std::int8_t {
        AsInFile,
        Changed,  ///< It differs from the file's, or follows from something that does.
        Guessed,  ///< It rests on a placeholder that an unknown operator left.
    };

    struct Frame {
        GraphIndex index;
        Graph& graph;
        IndexedVector<TensorIndex, Trust> trust;
    };

    KnownShapes call(GraphIndex graph, const KnownShapes& arguments);
    void visit(GraphIndex graph, const KnownShapes& arguments);
    void inferOperator(Frame& frame, OperatorIndex index);
    KnownShapes resultsOfCall(const Graph& graph, const Operator& op);
    [[nodiscard]] KnownShapes resultsOfRule(const OperatorRule& rule, const Operands& operands,
                                            Trust trust) const;
    void assign(Frame& frame, TensorIndex index, const std::optional<Shape>& shape, Trust trust) const;
    static void fold(Frame& frame, const Operator& op, const Operands& operands, Trust trust);

    const Model& file_;
    Model model_;
    IndexedVector<GraphIndex, std::optional<KnownShapes>> visits_;
    BatchChange batch_;
    int depth_ = 0;
};

void ShapeInference::start(GraphIndex entry, const std::map<TensorIndex, Shape>& inputShapes) {
    const Graph& graph = file_.graphs[entry];
    KnownShapes arguments;
    for (const TensorIndex input : graph.inputs) {
        const Shape& declared = graph.tensors[input].shape;
        const auto given = inputShapes.find(input);
        const Shape& shape = given == inputShapes.end() ? declared : given->second;
        if (batch_.from == batch_.to && !declared.empty() && !shape.empty()) {
            batch_ = {declared.front(), shape.front()};
        }
        arguments.emplace_back(shape);
    }
    call(entry, arguments);
}

KnownShapes ShapeInference::call(GraphIndex graph, const KnownShapes& arguments) {
    const KnownShapes unknown(arguments.size());
    if (!visited(graph)) {
        visit(graph, arguments);
    } else if (visits_[graph] != arguments && visits_[graph] != unknown) {
        visit(graph, unknown);
    }
    return shapesIn(model_.graphs[graph], model_.graphs[graph].outputs);
}

void ShapeInference::visit(GraphIndex graph, const KnownShapes& arguments) {
    require(++depth_ <= limits::nesting + 1, "subgraphs nest deeper than the limit of {}", limits::nesting);
    visits_[graph] = arguments;
    Frame frame{graph, model_.graphs[graph], {}};
    frame.trust.resize(frame.graph.tensors.size());
    for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
        within(fmt::format("input {}", slot),
               [&] { assign(frame, frame.graph.inputs[slot], arguments[slot], Trust::AsInFile); });
    }
    // The state of a recurrent layer has one row for each sample.
    for (const TensorIndex index : frame.graph.tensors.indexes()) {
        const Tensor& declared = file_.graphs[graph].tensors[index];
        if (declared.variable && !declared.isConstant() && declared.rank() == 2 &&
            declared.shape[0] == batch_.from) {
            assign(frame, index, Shape{batch_.to, declared.shape[1]}, Trust::AsInFile);
        }
    }
    for (const OperatorIndex op : frame.graph.operators.indexes()) {
        inferOperator(frame, op);
    }
    --depth_;
}

void ShapeInference::inferOperator(Frame& frame, OperatorIndex index) {
    const Operator& op = frame.graph.operators[index];
    const Operands operands = operandsOf(frame.graph, op);
    const OperatorRule* rule = ruleFor(op.code);
    Trust trust = Trust::AsInFile;
    for (const TensorIndex input : op.inputs) {
        trust = input.valid() ? std::max(trust, frame.trust[input]) : trust;
    }
    within([&] { return operatorLabel(file_, frame.index, index); },
           [&] {
               const bool calls = !op.children().empty();
               KnownShapes shapes(op.outputs.size());
               if (rule != nullptr) {
                   rule->checkTypes(operands);
                   checkChildren(model_, frame.graph, op);
                   shapes = calls ? resultsOfCall(frame.graph, op) : resultsOfRule(*rule, operands, trust);
               }
               for (std::size_t slot = 0; slot < op.outputs.size(); ++slot) {
                   if (!op.outputs[slot].valid()) {
                       continue;
                   }
                   const Tensor& declared = file_.graphs[frame.index].tensors[op.outputs[slot]];
                   if (rule == nullptr && trust != Trust::Changed) {
                       assign(frame, op.outputs[slot], declared.shape,
                              hasPlaceholderShape(declared) ? Trust::Guessed : Trust::AsInFile);
                       continue;
                   }
                   if (shapes[slot] && trust == Trust::AsInFile && !calls) {
                       requireAgreement(declared, *shapes[slot], operands);
                   }
                   assign(frame, op.outputs[slot], shapes[slot],
                          trust == Trust::Guessed ? trust : Trust::AsInFile);
               }
               if (rule != nullptr && !calls && !shapes.empty() && shapes.front()) {
                   fold(frame, op, operands, trust);
               }
           });
}

KnownShapes ShapeInference::resultsOfCall(const Graph& graph, const Operator& op) {
    KnownShapes arguments = shapesIn(graph, argumentsOf(op));
    const OperatorOptions& options = op.options;
    if (op.code == OpCode::WHILE) {
        const bool allKnown = std::ranges::count(arguments, std::optional<Shape>()) == 0;
        if (!allKnown || call(options.secondChild, arguments) != arguments) {
            arguments = KnownShapes(arguments.size());
            call(options.secondChild, arguments);
        }
        if (const std::optional<Shape> condition = call(options.firstChild, arguments).front()) {
            require(elementCount(*condition) == 1, "the condition has the shape {}", shapeText(*condition));
        }
        return arguments;
    }
    KnownShapes results = call(options.firstChild, arguments);
    if (op.code == OpCode::IF) {
        if (const Tensor& condition = graph.tensors[op.inputs.front()]; !condition.dynamic) {
            requireElements(condition, "the condition", 1);
        }
        const KnownShapes others = call(options.secondChild, arguments);
        for (std::size_t slot = 0; slot < results.size(); ++slot) {
            results[slot] = results[slot] == others[slot] ? others[slot] : std::nullopt;
        }
    }
    return results;
}

KnownShapes ShapeInference::resultsOfRule(const OperatorRule& rule, const Operands& operands,
                                          Trust trust) const {
    const auto isDynamic = [](const Tensor* input) { return input != nullptr && input->dynamic; };
    if (std::ranges::any_of(operands.inputs, isDynamic) || !parametersAreKnown(rule, operands)) {
        return KnownShapes(operands.outputs.size());
    }
    if (operands.op->code == OpCode::RESHAPE && batch_.from != batch_.to) {
        // A converter writes the batch that it saw into the constant shape.
        Shape shape = requestedShape(operands);
        if (!shape.empty() && (shape[0] == 1 || shape[0] == batch_.from) &&
            std::ranges::count(shape, -1) == 0) {
            shape[0] = batch_.to;
            if (elementCount(shape) == operands.input().elements()) {
                return {shape};
            }
        }
    }
    try {
        const std::vector<Shape> shapes = rule.outputShapes(operands);
        return {shapes.begin(), shapes.end()};
    } catch (const InputError&) {
        if (trust != Trust::Guessed) {
            throw;
        }
        return KnownShapes(operands.outputs.size());
    }
}

void ShapeInference::assign(Frame& frame, TensorIndex index, const std::optional<Shape>& shape,
                            Trust trust) const {
    const Shape& declared = file_.graphs[frame.index].tensors[index].shape;
    Tensor& tensor = frame.graph.tensors[index];
    require(!tensor.isConstant() || shape == declared, "tensor {} is a constant, and cannot change its shape",
            index);
    tensor.dynamic = !shape;
    tensor.shape = shape.value_or(declared);
    tensor.foldedValues.reset();
    require(tensor.shape.size() <= limits::rank, "a shape of {} dimensions is past the limit of {}",
            tensor.shape.size(), limits::rank);
    sizeOf(tensor.type, tensor.shape);  // Fails past the limits.
    frame.trust[index] = shape == declared || (shape && trust == Trust::Guessed) ? trust : Trust::Changed;
}

void ShapeInference::fold(Frame& frame, const Operator& op, const Operands& operands, Trust trust) {
    std::vector<Integers> values = foldValues(operands);
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
        frame.graph.tensors[op.outputs[slot]].foldedValues = std::move(values[slot]);
        // Values that were made from changed shapes have changed, though their own shape has not.
        frame.trust[op.outputs[slot]] = std::max(frame.trust[op.outputs[slot]], trust);
    }
}

/// Other entry points keep their own shapes, and must not disturb the graphs that `done` has visited.
void inferOtherEntries(const Model& file, ShapeInference& done) {
    std::set<GraphIndex> called;
    for (const Graph& graph : file.graphs) {
        for (const Operator& op : graph.operators) {
            const std::vector<GraphIndex> children = op.children();
            called.insert(children.begin(), children.end());
        }
    }
    ShapeInference others(file);
    for (const GraphIndex graph : file.graphs.indexes()) {
        if (!done.visited(graph) && !called.contains(graph)) {
            others.start(graph, {});
        }
    }
    for (const GraphIndex graph : file.graphs.indexes()) {
        if (!done.visited(graph)) {
            done.model().graphs[graph] = std::move(others.model().graphs[graph]);
        }
    }
}

}  // namespace

Model inferShapes(const Model& model, GraphIndex entry, const std::map<TensorIndex, Shape>& inputShapes) {
    return within(model.name, [&] {
        ShapeInference inference(model);
        inference.start(entry, inputShapes);
        if (model.graphs.size() > 1) {
            inferOtherEntries(model, inference);
        }
        return std::move(inference.model());
    });
}

}  // namespace arenascope
