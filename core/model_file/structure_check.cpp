#include "core/model_file/structure_check.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/ir/compression.h"
#include "core/ir/layer_norms.h"

namespace arenascope {
namespace {

std::string tensorLabel(const Graph& graph, TensorIndex index) {
    const std::string& name = graph.tensors[index].name;
    return name.empty() ? fmt::format("tensor {}", index) : fmt::format("tensor {} ('{}')", index, name);
}

void validateTensor(Tensor& tensor) {
    require(typeName(tensor.type) != "unknown", "its type {} is unknown", static_cast<int>(tensor.type));
    require(tensor.shape.size() <= limits::rank, "its rank {} is past the limit of {}", tensor.shape.size(),
            limits::rank);
    const Bytes size = tensor.size();
    if (tensor.signature.size() != tensor.shape.size()) {
        tensor.signature.clear();
    }
    if (tensor.lookupTable) {
        checkLookupTable(tensor, tensor.data, *tensor.lookupTable);
    }
    if (isGgml(tensor.type)) {
        require(tensor.rank() > 0 && tensor.shape.back() % blockLength == 0,
                "it is {}, but a row must be whole blocks of {}", tensor.description(), blockLength);
    }
    const bool isDense = !tensor.encoded || (tensor.blockScales && !tensor.external);
    if (tensor.isConstant() && isDense && (bitsOf(tensor.type) > 0 || isGgml(tensor.type))) {
        if (tensor.data.size() < size.count()) {
            fail("it has {} of data, but {} needs {}", counted(std::ssize(tensor.data), "byte"),
                 tensor.description(), size);
        }
        tensor.data = tensor.data.first(size.count());
    }
}

void findBlockScales(const Graph& graph, Tensor& tensor) {
    BlockScales& blocks = *tensor.blockScales;
    require(blocks.length > 0 && tensor.rank() > 0 && tensor.shape.back() % blocks.length == 0,
            "it is {}, but a row must be whole blocks of {}", tensor.description(), blocks.length);
    for (BlockScales::Values* values : {&blocks.scales, &blocks.zeroPoints}) {
        const TensorIndex index(values->tensor);
        if (values == &blocks.zeroPoints && !index.valid()) {
            continue;
        }
        require(graph.tensors.has(index), "its quantisation names tensor {}, but the subgraph has {} tensors",
                index, graph.tensors.size());
        const Tensor& holder = graph.tensors[index];
        require(holder.elements() == tensor.elements() / blocks.length, "it has {}, but {} is {}",
                counted(tensor.elements() / blocks.length, "block"), tensorLabel(graph, index),
                holder.description());
        values->type = holder.type;
        values->data = holder.encoded ? ConstData() : holder.data;
    }
}

void requireTensors(const Graph& graph, const std::vector<TensorIndex>& indexes, std::string_view list,
                    bool optional) {
    for (const TensorIndex index : indexes) {
        require(graph.tensors.has(index) || (optional && index == TensorIndex()),
                "its {} name tensor {}, but the subgraph has {} tensors", list, index, graph.tensors.size());
    }
}

/// Follows a graph in file order, to see that each tensor is written once and before it is read.
class WriteOrderCheck {
public:
    explicit WriteOrderCheck(const Graph& graph)
        : graph_(graph), flow_(graph), filled_(graph.tensors.size()) {
        for (const TensorIndex input : graph.inputs) {
            if (filled_[input] || graph.tensors[input].isConstant()) {
                fail("the input {} is {}", tensorLabel(graph, input),
                     filled_[input] ? "listed twice" : "a constant");
            }
            filled_[input] = true;
        }
    }

    /// A custom operator may have work space among its inputs, as Vela's ethos-u does.
    void read(TensorIndex index, bool mayBeWorkSpace = false) const {
        if (!index.valid() || filled_[index]) {
            return;
        }
        if (flow_.producer[index].valid()) {
            fail("it reads {} before operator {} writes it: the graph has a cycle, or is out of order",
                 tensorLabel(graph_, index), flow_.producer[index]);
        }
        const Tensor& tensor = graph_.tensors[index];
        if (!tensor.isConstant() && !tensor.variable && tensor.elements() > 0 && !mayBeWorkSpace) {
            fail("it reads {}, which is never written: it is no input, constant or result",
                 tensorLabel(graph_, index));
        }
    }

    void write(TensorIndex index) {
        if (!index.valid()) {
            return;
        }
        if (filled_[index] || graph_.tensors[index].isConstant()) {
            fail("it writes {}, which {}", tensorLabel(graph_, index),
                 filled_[index] ? "is written twice, or is an input" : "is a constant");
        }
        filled_[index] = true;
    }

private:
    const Graph& graph_;
    Dataflow flow_;
    IndexedVector<TensorIndex, bool> filled_;
};

void validateGraph(Model& model, GraphIndex index) {
    Graph& graph = model.graphs[index];
    const std::string name = fmt::format("subgraph {}", index);
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        within([&] { return tensorLabel(graph, tensor) + (index == mainGraph ? "" : " of " + name); },
               [&] { validateTensor(graph.tensors[tensor]); });
    }
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        if (graph.tensors[tensor].blockScales) {
            within(tensorLabel(graph, tensor), [&] { findBlockScales(graph, graph.tensors[tensor]); });
        }
    }
    const auto forEachOperator = [&](const auto& check) {
        for (const OperatorIndex op : graph.operators.indexes()) {
            within([&] { return operatorLabel(model, index, op); }, [&] { check(graph.operators[op]); });
        }
    };
    forEachOperator([&](const Operator& op) {
        requireTensors(graph, op.inputs, "inputs", true);
        requireTensors(graph, op.outputs, "outputs", true);
        requireTensors(graph, op.intermediates, "intermediates", true);
        for (const GraphIndex child : op.children()) {
            require(model.graphs.has(child), "it calls subgraph {}, but the model has {}", child,
                    model.graphs.size());
        }
    });
    WriteOrderCheck order = within(name, [&] {
        requireTensors(graph, graph.inputs, "inputs", false);
        requireTensors(graph, graph.outputs, "outputs", false);
        return WriteOrderCheck(graph);
    });
    forEachOperator([&](const Operator& op) {
        std::ranges::for_each(op.inputs,
                              [&](TensorIndex input) { order.read(input, op.code == OpCode::CUSTOM); });
        std::ranges::for_each(op.outputs, [&](TensorIndex output) { order.write(output); });
    });
    within("the outputs of " + name,
           [&] { std::ranges::for_each(graph.outputs, [&](TensorIndex output) { order.read(output); }); });
}

constexpr int nestingUnvisited = -1;
constexpr int nestingInProgress = -2;

/// How many levels of calls lie below a graph that is itself `depth` calls deep.
int nestingBelow(const Model& model, GraphIndex graph, int depth, IndexedVector<GraphIndex, int>& known) {
    if (known[graph] == nestingUnvisited && depth <= limits::nesting) {
        known[graph] = nestingInProgress;
        int below = 0;
        for (const OperatorIndex op : model.graphs[graph].operators.indexes()) {
            for (const GraphIndex child : model.graphs[graph].operators[op].children()) {
                if (known[child] == nestingInProgress) {
                    fail("{}: subgraph {} calls itself through it", operatorLabel(model, graph, op), child);
                }
                below = std::max(below, 1 + nestingBelow(model, child, depth + 1, known));
            }
        }
        known[graph] = below;
    }
    require(depth + std::max(known[graph], 0) <= limits::nesting,
            "subgraph {}: calls are nested deeper than the limit of {}", graph, limits::nesting);
    return known[graph];
}

void validateSignature(const Model& model, const Signature& signature) {
    require(model.graphs.has(signature.graph), "it names subgraph {}, but the model has {}", signature.graph,
            model.graphs.size());
    for (const auto* tensors : {&signature.inputs, &signature.outputs}) {
        for (const auto& [name, tensor] : *tensors) {
            requireTensors(model.graphs[signature.graph], {tensor}, "inputs or outputs", false);
        }
    }
}

}  // namespace

void validateStructure(Model& model) {
    for (const GraphIndex graph : model.graphs.indexes()) {
        validateGraph(model, graph);
        markNormParts(model.graphs[graph]);
    }
    IndexedVector<GraphIndex, int> nesting(model.graphs.size(), nestingUnvisited);
    for (const GraphIndex graph : model.graphs.indexes()) {
        nestingBelow(model, graph, 0, nesting);
    }
    for (const Signature& signature : model.signatures) {
        within("signature '" + signature.name + "'", [&] { validateSignature(model, signature); });
    }
}

}  // namespace arenascope
