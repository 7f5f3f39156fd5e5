#include "core/model_file/model_edit.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/ir/ruled_out.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/model_file/training_metadata.h"

namespace arenascope {
namespace {

using TensorMap = IndexedVector<TensorIndex, TensorIndex>;

void renumber(std::initializer_list<std::vector<TensorIndex>*> lists, const TensorMap& map) {
    for (std::vector<TensorIndex>* list : lists) {
        for (TensorIndex& tensor : *list) {
            require(!tensor.valid() || map[tensor].valid(), "tensor {} is removed but still used", tensor);
            tensor = tensor.valid() ? map[tensor] : tensor;
        }
    }
}

/// The tensors past the new end of the list move into the places of the removed ones.
TensorMap tensorsWithout(std::size_t count, const std::set<TensorIndex>& removed) {
    TensorMap map(count);
    auto freePlace = removed.begin();
    for (const TensorIndex tensor : map.indexes()) {
        if (!removed.contains(tensor)) {
            map[tensor] = tensor < TensorIndex(count - removed.size()) ? tensor : *freePlace++;
        }
    }
    return map;
}

IndexedVector<OperatorIndex, OperatorIndex> placesIn(const std::vector<OperatorIndex>& order,
                                                     std::size_t count) {
    IndexedVector<OperatorIndex, OperatorIndex> places(count);
    for (std::size_t position = 0; position < order.size(); ++position) {
        places[order[position]] = OperatorIndex(position);
    }
    return places;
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

void renumberSignatures(Model& result, const Model& draft, GraphIndex from, GraphIndex to,
                        const TensorMap& map) {
    for (std::size_t index = 0; index < draft.signatures.size(); ++index) {
        if (draft.signatures[index].graph != from) {
            continue;
        }
        Signature& signature = result.signatures[index];
        signature.graph = to;
        for (auto* named : {&signature.inputs, &signature.outputs}) {
            for (auto& [name, tensor] : *named) {
                // In some published models a signature is stale, and names a tensor that is no input or
                // output. If that one is gone, the entry gets another as meaningless.
                tensor = std::max(map[tensor], TensorIndex(0));
            }
        }
    }
}

}  // namespace

ModelEdit::ModelEdit(ModelPtr original) : original_(std::move(original)), draft_(*original_) {
    ruleOutUnless(!original_->package, "{}: a package of several models cannot be changed as one",
                  original_->name);
    for (const Graph& graph : draft_.graphs) {
        GraphState& state = states_.emplace_back();
        state.sources.graph = states_.nextIndex() - 1;
        for (const TensorIndex tensor : graph.tensors.indexes()) {
            state.sources.tensors.add({state.sources.graph, tensor});
        }
        for (const OperatorIndex op : graph.operators.indexes()) {
            state.sources.operators.add({state.sources.graph, op});
            state.order.push_back(op);
        }
        state.sources.versions.resize(graph.operators.size());
    }
}

GraphIndex ModelEdit::addGraph() {
    states_.emplace_back();
    return current_ = draft_.graphs.add({});
}

TensorIndex ModelEdit::borrowTensor(Tensor tensor, Source<TensorIndex> like) {
    ruleOutUnless(!tensor.blockScales || like.graph == current_,
                  "{}: a tensor with blockwise quantisation cannot move to another subgraph",
                  original_->name);
    states_[current_].sources.tensors.add(like);
    return draft_.graphs[current_].tensors.add(std::move(tensor));
}

OperatorIndex ModelEdit::borrowOperator(Operator op, Source<OperatorIndex> like) {
    const OperatorIndex added = addOperator(std::move(op));
    states_[current_].sources.operators[added] = like;
    return added;
}

void ModelEdit::setInterface(std::vector<TensorIndex> inputs, std::vector<TensorIndex> outputs) {
    draft_.graphs[current_].inputs = std::move(inputs);
    draft_.graphs[current_].outputs = std::move(outputs);
}

TensorIndex ModelEdit::addTensor(Tensor tensor, TensorIndex like) {
    return borrowTensor(std::move(tensor),
                        like.valid() ? states_[current_].sources.tensors[like] : Source<TensorIndex>());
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

void ModelEdit::removeUnusedTensors() {
    // Blockwise quantisation names tensors by their indexes, which a removal would change.
    if (std::ranges::any_of(graph().tensors,
                            [](const Tensor& tensor) { return tensor.blockScales.has_value(); })) {
        return;
    }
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
            states_[current_].removedTensors.insert(tensor);
        }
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

void ModelEdit::setOffset(TensorIndex tensor, Bytes offset) {
    ruleOutUnless(std::in_range<std::int32_t>(offset.value),
                  "{}: an offline plan cannot address an arena of {}", original_->name, roundedSize(offset));
    states_[current_].offsets[tensor] = static_cast<std::int32_t>(offset.value);
}

bool ModelEdit::changesLifetimes() const {
    const auto isAlike = [](const Operator& one, const Operator& other) {
        return one.inputs == other.inputs && one.outputs == other.outputs;
    };
    for (const GraphIndex index : states_.indexes()) {
        const GraphState& state = states_[index];
        const Graph& graph = draft_.graphs[index];
        if (!original_->graphs.has(index) || state.isRemoved || !state.removedTensors.empty()) {
            return true;
        }
        const Graph& was = original_->graphs[index];
        const auto inOrder = [&](OperatorIndex op) -> const Operator& { return graph.operators[op]; };
        if (!std::ranges::equal(state.order, was.operators, isAlike, inOrder) || graph.inputs != was.inputs ||
            graph.outputs != was.outputs ||
            !std::ranges::equal(graph.tensors, was.tensors, {}, &Tensor::size, &Tensor::size)) {
            return true;
        }
    }
    return false;
}

ModelPtr ModelEdit::apply(OriginalBytes treatment) const {
    Model result = draft_;
    result.graphs.clear();
    IndexedVector<GraphIndex, GraphIndex> graphMap;
    for (GraphIndex next(0); const GraphState& state : states_) {
        graphMap.add(state.isRemoved ? GraphIndex() : std::exchange(next, next + 1));
    }
    IndexedVector<GraphIndex, GraphSources> sources;
    std::vector<std::int32_t> offsets;
    std::string training;
    const std::string file = within(original_->name, [&] {
        for (const GraphIndex index : states_.indexes()) {
            const GraphState& state = states_[index];
            if (state.isRemoved) {
                continue;
            }
            const TensorMap tensors = tensorsWithout(state.sources.tensors.size(), state.removedTensors);
            const auto operators = placesIn(state.order, state.sources.operators.size());
            const Graph& draft = draft_.graphs[index];
            Graph& graph = result.graphs.emplace_back(Graph{draft.name, rearranged(draft.tensors, tensors),
                                                            rearranged(draft.operators, operators),
                                                            draft.inputs, draft.outputs});
            renumber({&graph.inputs, &graph.outputs}, tensors);
            for (Operator& op : graph.operators) {
                renumber({&op.inputs, &op.outputs, &op.intermediates}, tensors);
                for (GraphIndex* child : {&op.options.firstChild, &op.options.secondChild}) {
                    *child = graphMap.has(*child) ? graphMap[*child] : *child;
                }
            }
            sources.add({state.sources.graph, rearranged(state.sources.tensors, tensors),
                         rearranged(state.sources.operators, operators),
                         rearranged(state.sources.versions, operators)});
            renumberSignatures(result, draft_, index, graphMap[index], tensors);
            const std::size_t first = offsets.size();
            offsets.resize(first + graph.tensors.size(), leftToTheRuntime);
            for (const auto& [tensor, offset] : state.offsets) {
                if (tensors[tensor].valid()) {
                    offsets[first + static_cast<std::size_t>(tensors[tensor].value)] = offset;
                }
            }
            if (const auto entry = result.metadata.find(trainingEntryName);
                index == mainGraph && entry != result.metadata.end() && !entry->second.empty() &&
                changesLifetimes()) {
                training = withRenumberedOperators(entry->second, operators);
                entry->second = asData(training);
            }
        }
        const std::string plan = encodedOfflinePlan(result.graphs.size(), offsets);
        if (std::ranges::any_of(states_, [](const GraphState& state) { return !state.offsets.empty(); })) {
            result.metadata[offlinePlanName] = asData(plan);
        } else if (changesLifetimes()) {
            result.metadata.erase(offlinePlanName);
        }
        return modelFile(result, *original_, std::move(sources), treatment);
    });
    return parseModel(copyToSharedData(asData(file)), draft_.name);
}

}  // namespace arenascope
