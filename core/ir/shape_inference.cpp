#include "core/ir/shape_inference.h"

#include <algorithm>
#include <set>

#include "core/base/limits.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/control_rules.h"
#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/result_shapes.h"
#include "core/ir/operators/value_folding.h"

namespace arenascope {
namespace {

KnownShapes shapesIn(const Graph& graph, std::span<const TensorIndex> tensors) {
    KnownShapes shapes;
    shapes.reserve(tensors.size());
    for (const TensorIndex index : tensors) {
        shapes.push_back(graph.tensors[index].dynamic ? std::nullopt
                                                      : std::optional(graph.tensors[index].shape));
    }
    return shapes;
}

/// Visits each graph twice at most: with its first caller's shapes, and with none once a caller has others.
class ShapeInference {
public:
    explicit ShapeInference(const Model& file) : file_(file), model_(file), visits_(file.graphs.size()) {}

    void start(GraphIndex entry, const std::map<TensorIndex, Shape>& inputShapes);
    [[nodiscard]] bool visited(GraphIndex graph) const { return visits_[graph].has_value(); }
    Model& model() { return model_; }

private:
    struct Frame {
        GraphIndex index;
        Graph& graph;
        IndexedVector<TensorIndex, Trust> trust;
    };

    KnownShapes call(GraphIndex graph, const KnownShapes& arguments);
    void visit(GraphIndex graph, const KnownShapes& arguments);
    void inferOperator(Frame& frame, const Operator& op);
    KnownShapes resultsOfCall(const Graph& graph, const Operator& op);

    /// The tensor's trust becomes `trust`, unless its shape departs from the file's.
    void assign(Frame& frame, TensorIndex index, const std::optional<Shape>& shape, Trust trust) const;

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
    for (const TensorIndex index : frame.graph.tensors.indexes()) {
        Tensor& tensor = frame.graph.tensors[index];
        tensor.shape = file_.graphs[graph].tensors[index].shape;
        tensor.foldedValues.reset();
        // The state of a recurrent layer has one row for each sample.
        if (tensor.variable && !tensor.isConstant() && tensor.rank() == 2 && tensor.shape[0] == batch_.from) {
            assign(frame, index, Shape{batch_.to, tensor.shape[1]}, Trust::AsInFile);
        }
    }
    for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
        const Trust trust = arguments[slot] ? Trust::AsInFile : Trust::Changed;
        within(fmt::format("input {}", slot),
               [&] { assign(frame, frame.graph.inputs[slot], arguments[slot], trust); });
    }
    for (const OperatorIndex op : frame.graph.operators.indexes()) {
        within([&] { return operatorLabel(file_, graph, op); },
               [&] { inferOperator(frame, frame.graph.operators[op]); });
    }
    --depth_;
}

void ShapeInference::inferOperator(Frame& frame, const Operator& op) {
    const Operands operands = operandsOf(frame.graph, op);
    const OperatorRule* rule = ruleFor(op);
    if (rule != nullptr) {
        rule->checkTypes(operands);
    }
    if (!op.children().empty()) {
        checkChildren(model_, frame.graph, op);
        const KnownShapes shapes = resultsOfCall(frame.graph, op);
        for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
            assign(frame, op.outputs[slot], shapes[slot], shapes[slot] ? Trust::AsInFile : Trust::Changed);
        }
        return;
    }
    Trust trust = Trust::AsInFile;
    for (const TensorIndex input : op.inputs) {
        trust = input.valid() ? std::max(trust, frame.trust[input]) : trust;
    }
    const KnownShapes shapes = resultShapes(operands, trust, batch_);
    for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
        if (op.outputs[slot].valid()) {
            const bool guessed =
                rule == nullptr ? hasPlaceholderShape(operands.output(slot)) : trust == Trust::Guessed;
            const Trust ofKnownShape = guessed ? Trust::Guessed : Trust::AsInFile;
            assign(frame, op.outputs[slot], shapes[slot], shapes[slot] ? ofKnownShape : trust);
        }
    }
    std::vector<Integers> values = rule == nullptr ? std::vector<Integers>() : foldValues(operands);
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
        frame.graph.tensors[op.outputs[slot]].foldedValues = std::move(values[slot]);
        // Values that were made from changed shapes have changed, though their own shape has not.
        frame.trust[op.outputs[slot]] = std::max(frame.trust[op.outputs[slot]], trust);
    }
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

void ShapeInference::assign(Frame& frame, TensorIndex index, const std::optional<Shape>& shape,
                            Trust trust) const {
    const Shape& declared = file_.graphs[frame.index].tensors[index].shape;
    Tensor& tensor = frame.graph.tensors[index];
    require(!tensor.isConstant() || shape == declared, "tensor {} is a constant, and cannot change its shape",
            index);
    tensor.dynamic = !shape;
    tensor.shape = shape.value_or(declared);

    require(tensor.shape.size() <= limits::rank, "a shape of {} dimensions is past the limit of {}",
            tensor.shape.size(), limits::rank);
    sizeOf(tensor.type, tensor.shape);  // Fails past the limits.
    frame.trust[index] = (shape ? *shape == declared : hasFreeDimension(tensor)) ? trust : Trust::Changed;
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
