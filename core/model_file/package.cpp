#include "core/model_file/package.h"

#include <utility>

#include "core/ir/array.h"

namespace arenascope {
namespace {

class PackageJoiner {
public:
    PackageJoiner(const Manifest& manifest, const std::vector<ModelPtr>& members)
        : manifest_(manifest), members_(members) {}

    Graph mainGraphCalling(const std::vector<Model::Package::Member>& placed) && {
        for (const PackagePort& port : manifest_.inputs) {
            require(!inputs_.contains(port), "input {} of model {} is given twice", port.index, port.model);
            inputs_[port] = graph_.inputs.emplace_back(addLike(endOf(port, &Graph::inputs)));
        }
        for (const auto& [to, from] : manifest_.sources) {
            endOf(to, &Graph::inputs);
            endOf(from, &Graph::outputs);
        }
        for (std::size_t model = 0; model < members_.size(); ++model) {
            const Graph& called = members_[model]->graphs[mainGraph];
            Operator call{.code = OpCode::CALL,
                          .options = {.present = true, .firstChild = placed[model].firstGraph}};
            for (std::size_t index = 0; index < called.inputs.size(); ++index) {
                call.inputs.push_back(argumentFor({model, index}));
            }
            for (std::size_t index = 0; index < called.outputs.size(); ++index) {
                call.outputs.push_back(outputs_[{model, index}] =
                                           addLike(called.tensors[called.outputs[index]]));
            }
            graph_.operators.add(std::move(call));
        }
        for (const PackagePort& port : manifest_.outputs) {
            endOf(port, &Graph::outputs);
            graph_.outputs.push_back(outputs_.at(port));
        }
        return std::move(graph_);
    }

private:
    const Tensor& endOf(PackagePort port, std::vector<TensorIndex> Graph::*ends) {
        const Graph& graph = members_[port.model]->graphs[mainGraph];
        const char* kind = ends == &Graph::inputs ? "input" : "output";
        require(port.index < (graph.*ends).size(), "it names {} {} of {}, which has {}", kind, port.index,
                members_[port.model]->name, counted((graph.*ends).size(), kind));
        return graph.tensors[(graph.*ends)[port.index]];
    }

    TensorIndex addLike(const Tensor& end) {
        return graph_.tensors.add({.name = end.name,
                                   .type = end.type,
                                   .shape = end.shape,
                                   .signature = end.signature,
                                   .quantization = end.quantization});
    }

    /// onert hands over the bytes as they are, unless the types differ.
    TensorIndex argumentFor(PackagePort port) {
        if (inputs_.contains(port)) {
            return inputs_.at(port);
        }
        const std::string place = fmt::format("input {} of {}", port.index, members_[port.model]->name);
        require(manifest_.sources.contains(port), "{} is in neither pkg-inputs nor model-connect", place);
        TensorIndex edge = outputs_.at(manifest_.sources.at(port));
        const Tensor given = graph_.tensors[edge];
        const Tensor& wanted = endOf(port, &Graph::inputs);
        require(given.elements() == wanted.elements() &&
                    (given.type == wanted.type || isFloating(given.type) != isFloating(wanted.type)),
                "{} is {}, but its edge brings {}", place, wanted.description(), given.description());
        const auto pass = [&](OpCode code, const Tensor& like) {
            const TensorIndex result = addLike(like);
            graph_.tensors[result].shape = code == OpCode::RESHAPE ? wanted.shape : given.shape;
            graph_.tensors[result].signature.clear();
            graph_.operators.add(
                {code, {std::exchange(edge, result)}, {result}, {.present = true, .dims = wanted.shape}});
        };
        if (given.type != wanted.type) {
            pass(isFloating(given.type) ? OpCode::QUANTIZE : OpCode::DEQUANTIZE, wanted);
        }
        if (given.shape != wanted.shape) {
            pass(OpCode::RESHAPE, wanted);
        }
        return edge;
    }

    const Manifest& manifest_;
    const std::vector<ModelPtr>& members_;
    Graph graph_;
    std::map<PackagePort, TensorIndex> inputs_;
    std::map<PackagePort, TensorIndex> outputs_;
};

}  // namespace

Model joinedPackage(const Manifest& manifest, const std::vector<ModelPtr>& members) {
    Model joined{.name = canonical(manifest.path.parent_path() / "..").filename().string(),
                 .format = members.front()->format};
    joined.package = Model::Package{manifest.text};
    joined.graphs.add({});
    for (const ModelPtr& member : members) {
        const GraphIndex first = joined.graphs.nextIndex();
        joined.package->members.push_back({member, first});
        for (const Graph& graph : member->graphs) {
            for (Operator& op : joined.graphs.emplace_back(graph).operators) {
                for (GraphIndex* child : {&op.options.firstChild, &op.options.secondChild}) {
                    *child = child->valid() ? *child + first.value : *child;
                }
            }
        }
    }
    joined.graphs[mainGraph] = within(manifest.path.string(), [&] {
        return PackageJoiner(manifest, members).mainGraphCalling(joined.package->members);
    });
    return joined;
}

}  // namespace arenascope
