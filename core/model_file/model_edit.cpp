#include "core/model_file/model_edit.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/model_file/edit_writer.h"
#include "core/model_file/model_reader.h"

namespace arenascope {
namespace {

void renumber(TensorIndex& tensor, const IndexMap& map) {
    if (tensor.valid()) {
        require(map.tensors.has(tensor) && map.tensors[tensor].valid(), "tensor {} is removed but still used",
                tensor);
        tensor = map.tensors[tensor];
    }
}

void renumber(std::initializer_list<std::vector<TensorIndex>*> lists, const IndexMap& map) {
    for (std::vector<TensorIndex>* list : lists) {
        for (TensorIndex& tensor : *list) {
            renumber(tensor, map);
        }
    }
}

/// The list without what was removed, and with everything else at its new index.
template <typename I, typename T>
IndexedVector<I, T> rearranged(const IndexedVector<I, T>& list, const IndexedVector<I, I>& newIndexes) {
    IndexedVector<I, T> result(static_cast<std::size_t>(std::ranges::count_if(newIndexes, &I::valid)));
    for (const I old : list.indexes()) {
        if (newIndexes[old].valid()) {
            result[newIndexes[old]] = list[old];
        }
    }
    return result;
}

}  // namespace

ModelEdit::ModelEdit(ModelPtr original) : original_(std::move(original)), draft_(*original_) {
    for (const Graph& graph : draft_.graphs) {
        GraphState& state = states_.emplace_back();
        state.sources.graph = states_.nextIndex() - 1;
        for (const TensorIndex tensor : graph.tensors.indexes()) {
            state.sources.tensors.add(tensor);
        }
        for (const OperatorIndex op : graph.operators.indexes()) {
            state.sources.operators.add(op);
            state.order.push_back(op);
        }
        state.sources.versions.resize(graph.operators.size());
    }
}

GraphIndex ModelEdit::addGraph(GraphIndex lender) {
    states_.emplace_back().sources.graph = lender;
    return current_ = draft_.graphs.add({});
}

TensorIndex ModelEdit::borrowTensor(Tensor tensor, TensorIndex like) {
    states_[current_].sources.tensors.add(like);
    return draft_.graphs[current_].tensors.add(std::move(tensor));
}

OperatorIndex ModelEdit::borrowOperator(Operator op, OperatorIndex like) {
    const OperatorIndex added = addOperator(std::move(op));
    states_[current_].sources.operators[added] = like;
    return added;
}

void ModelEdit::setInterface(std::vector<TensorIndex> inputs, std::vector<TensorIndex> outputs) {
    draft_.graphs[current_].inputs = std::move(inputs);
    draft_.graphs[current_].outputs = std::move(outputs);
}

TensorIndex ModelEdit::addTensor(Tensor tensor, TensorIndex like) {
    return borrowTensor(std::move(tensor), like.valid() ? states_[current_].sources.tensors[like] : like);
}

TensorIndex ModelEdit::addIntegers(const Shape& shape, const std::vector<std::int32_t>& values) {
    TensorIndex& known = states_[current_].integers[{shape, values}];
    if (!known.valid()) {
        known = addTensor(
            {.type = ElementType::Int32, .shape = shape, .data = keep(std::as_bytes(std::span(values)))});
    }
    return known;
}

ConstData ModelEdit::keep(ConstData data) {
    return kept_.emplace_back(copyToSharedData(data)).bytes;
}

OperatorIndex ModelEdit::addOperator(Operator op, std::int32_t version) {
    GraphState& state = states_[current_];
    state.sources.operators.add({});
    state.sources.versions.add(version);
    return state.order.emplace_back(draft_.graphs[current_].operators.add(std::move(op)));
}

OperatorIndex ModelEdit::copyOperator(OperatorIndex op) {
    GraphSources& sources = states_[current_].sources;
    const OperatorIndex copy = addOperator(graph().operators[op], sources.versions[op]);
    sources.operators[copy] = sources.operators[op];
    return copy;
}

void ModelEdit::removeOperator(OperatorIndex op) {
    std::erase(states_[current_].order, op);
}

void ModelEdit::removeTensor(TensorIndex tensor) {
    states_[current_].removedTensors.insert(tensor);
}

void ModelEdit::removeUnusedTensors() {
    std::set<TensorIndex> used(graph().inputs.begin(), graph().inputs.end());
    used.insert(graph().outputs.begin(), graph().outputs.end());
    for (const OperatorIndex index : states_[current_].order) {
        const Operator& op = graph().operators[index];
        for (const auto* list : {&op.inputs, &op.outputs, &op.intermediates}) {
            used.insert(list->begin(), list->end());
        }
    }
    for (const TensorIndex tensor : graph().tensors.indexes()) {
        if (!used.contains(tensor)) {
            removeTensor(tensor);
        }
    }
}

void ModelEdit::rewireReaders(TensorIndex from, TensorIndex to) {
    for (Operator& op : draft_.graphs[current_].operators) {
        std::ranges::replace(op.inputs, from, to);
    }
}

void ModelEdit::replaceInInterface(TensorIndex from, TensorIndex to) {
    Graph& edited = draft_.graphs[current_];
    std::ranges::replace(edited.inputs, from, to);
    std::ranges::replace(edited.outputs, from, to);
    std::swap(edited.tensors[from].name, edited.tensors[to].name);
    for (Signature& signature : draft_.signatures) {
        for (auto* named : {&signature.inputs, &signature.outputs}) {
            for (auto& [name, tensor] : *named) {
                tensor = signature.graph == current_ && tensor == from ? to : tensor;
            }
        }
    }
}

void ModelEdit::setOrder(std::vector<OperatorIndex> order) {
    std::set<OperatorIndex> named;
    for (const OperatorIndex op : order) {
        require(graph().operators.has(op) && named.insert(op).second,
                "an order names operator {} twice, or there is no such operator", op);
    }
    states_[current_].order = std::move(order);
}

IndexMap ModelEdit::indexMap(GraphIndex graph) const {
    const GraphState& state = states_[graph];
    IndexMap map;
    map.operators.resize(state.sources.operators.size());
    for (std::size_t position = 0; position < state.order.size(); ++position) {
        map.operators[state.order[position]] = OperatorIndex(position);
    }
    // The tensors past the new end of the list move into the places of the removed ones.
    const TensorIndex end(state.sources.tensors.size() - state.removedTensors.size());
    auto freePlace = state.removedTensors.begin();
    for (const TensorIndex tensor : state.sources.tensors.indexes()) {
        if (state.removedTensors.contains(tensor)) {
            map.tensors.add({});
        } else {
            map.tensors.add(tensor < end ? tensor : *freePlace++);
        }
    }
    return map;
}

EditedModel ModelEdit::apply() const {
    Model result = draft_;
    IndexedVector<GraphIndex, IndexMap> maps;
    IndexedVector<GraphIndex, GraphSources> sources;
    const std::string file = within(original_->name, [&] {
        for (const GraphIndex index : result.graphs.indexes()) {
            const IndexMap& map = maps.emplace_back(indexMap(index));
            Graph& graph = result.graphs[index];
            graph.tensors = rearranged(graph.tensors, map.tensors);
            graph.operators = rearranged(graph.operators, map.operators);
            renumber({&graph.inputs, &graph.outputs}, map);
            for (Operator& op : graph.operators) {
                renumber({&op.inputs, &op.outputs, &op.intermediates}, map);
            }
            const GraphSources& old = states_[index].sources;
            sources.add({old.graph, rearranged(old.tensors, map.tensors),
                         rearranged(old.operators, map.operators), rearranged(old.versions, map.operators)});
        }
        for (Signature& signature : result.signatures) {
            for (auto* named : {&signature.inputs, &signature.outputs}) {
                for (auto& [name, tensor] : *named) {
                    // In some published models a signature is stale, and names a tensor that is no input or
                    // output. If that one is gone, the entry gets another as meaningless.
                    tensor = std::max(maps[signature.graph].tensors[tensor], TensorIndex(0));
                }
            }
        }
        return editedFile(*original_, result, sources);
    });
    return {parseModel(copyToSharedData(asData(file)), original_->name), std::move(maps)};
}

}  // namespace arenascope
