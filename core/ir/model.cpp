#include "core/ir/model.h"

#include <set>

#include "core/base/error.h"

namespace arenascope {

std::set<std::string> Model::operatorTypes() const {
    std::set<std::string> types;
    for (const Graph& graph : graphs) {
        for (const Operator& op : graph.operators) {
            types.insert(op.typeName());
        }
    }
    return types;
}

Bytes Model::fileBytes() const {
    Bytes bytes(file.bytes.size());
    for (std::size_t member = 0; package && member < package->members.size(); ++member) {
        bytes += package->members[member].model->fileBytes();
    }
    return imagined ? imagined->fileBytes : bytes;
}

Bytes Model::constantBytes() const {
    std::set<const std::byte*> seen;
    Bytes total;
    for (const Graph& graph : graphs) {
        for (const Tensor& tensor : graph.tensors) {
            for (const ConstData part : {tensor.data, tensor.lookupTable.value_or(LookupTable{}).values}) {
                total += seen.insert(part.data()).second ? Bytes(part.size()) : 0_B;
            }
            total += tensor.external ? tensor.size() : 0_B;
        }
    }
    return total;
}

GraphIndex entryGraph(const Model& model, const std::string& signature) {
    if (signature.empty()) {
        return mainGraph;
    }
    std::string known;
    for (const Signature& candidate : model.signatures) {
        if (candidate.name == signature) {
            return candidate.graph;
        }
        known += (known.empty() ? "" : ", ") + candidate.name;
    }
    // Converting to circle drops the signatures, but their graphs keep their names.
    for (const GraphIndex graph : model.graphs.indexes()) {
        if (model.signatures.empty() && model.graphs[graph].name == signature) {
            return graph;
        }
    }
    fail("{}: there is no signature '{}'; it has {}", model.name, signature, known.empty() ? "none" : known);
}

std::string graphLabel(const Model& model, GraphIndex graph) {
    if (!model.package || graph == mainGraph) {
        return fmt::format("subgraph {}", graph);
    }
    const auto& [member, first] = model.package->memberWith(graph);
    return graph == first ? member->name
                          : fmt::format("subgraph {} of {}", graph.value - first.value, member->name);
}

std::string operatorLabel(const Model& model, GraphIndex graph, OperatorIndex op) {
    const std::string label =
        fmt::format("operator {} ({})", op, model.graphs[graph].operators[op].typeName());
    return graph == mainGraph ? label : fmt::format("{} of {}", label, graphLabel(model, graph));
}

Dataflow::Dataflow(const Graph& graph) : producer(graph.tensors.size()), readers(graph.tensors.size()) {
    for (const OperatorIndex op : graph.operators.indexes()) {
        for (const TensorIndex input : graph.operators[op].inputs) {
            if (input.valid() && (readers[input].empty() || readers[input].back() != op)) {
                readers[input].push_back(op);
            }
        }
        for (const TensorIndex output : graph.operators[op].outputs) {
            if (output.valid()) {
                producer[output] = op;
            }
        }
    }
}

}  // namespace arenascope
