#include "core/planning/runtimes/onert_micro/lists.h"

#include <utility>

#include "core/planning/runtimes/refusals.h"

namespace arenascope::onert_micro {
namespace {

using enum OpCode;

constexpr std::array inPlaceCodes{ABS,        ADD,   CEIL,     ELU,  EXP,       EXPAND_DIMS,
                                  LEAKY_RELU, LOG,   LOGISTIC, MUL,  RELU,      RELU6,
                                  RESHAPE,    ROUND, SUB,      TANH, ZEROS_LIKE};
constexpr std::size_t biasPosition = 2;

/// The slots of one tensor. Later operators overwrite what earlier ones wrote.
struct Record {
    std::optional<std::int32_t> alloc;
    std::optional<std::int32_t> free;
    bool pinned =
        false;  ///< If set, the next reader leaves the tensor allocated, and the reader after that frees it.
};

using Records = IndexedVector<TensorIndex, std::optional<Record>>;

SlotLists listsOf(const Records& records, std::size_t allocSlots, std::size_t freeSlots) {
    SlotLists lists;
    lists.alloc.resize(allocSlots);
    lists.free.resize(freeSlots);
    for (const TensorIndex tensor : records.indexes()) {
        const Record record = records[tensor].value_or(Record());
        if (record.alloc) {
            lists.alloc[*record.alloc].push_back(tensor);
        }
        if (record.free && std::cmp_less(*record.free, freeSlots)) {
            lists.free[*record.free].push_back(tensor);
        }
    }
    return lists;
}

struct ForwardRule {
    bool inPlace = false;
    bool keepsInputs = false;
    bool keepsOutputs = false;
};

SlotLists forwardLists(const Graph& graph, bool keepInput,
                       const std::function<ForwardRule(OperatorIndex)>& ruleOf) {
    Records records(graph.tensors.size());
    if (!keepInput) {
        for (const TensorIndex input : graph.inputs) {
            records[input] = Record{.free = 0};
        }
    }
    for (const OperatorIndex index : graph.operators.indexes()) {
        const Operator& op = graph.operators[index];
        const ForwardRule rule = ruleOf(index);
        const auto hereUnless = [&](bool never) { return never ? std::nullopt : std::optional(index.value); };
        for (const TensorIndex input : variableInputs(graph, op)) {
            if (auto& record = records[input]) {
                const bool pinned = std::exchange(record->pinned, false);
                record->free = hereUnless(rule.inPlace || rule.keepsInputs || pinned);
            }
        }
        for (const TensorIndex output : op.outputs) {
            if (output.valid()) {
                records[output] = {hereUnless(rule.inPlace), hereUnless(rule.keepsOutputs),
                                   rule.keepsOutputs};
            }
        }
    }
    for (const TensorIndex output : graph.outputs) {
        if (records[output]) {
            records[output]->free = graph.operators.nextIndex().value;
        }
    }
    return listsOf(records, graph.operators.size(), graph.operators.size() + 1);
}

}  // namespace

bool countsAsConstant(const Tensor& tensor) {
    return tensor.hasDataVector || tensor.isConstant();
}

std::vector<TensorIndex> variableInputs(const Graph& graph, const Operator& op) {
    std::vector<TensorIndex> inputs = op.inputs;
    std::erase_if(
        inputs, [&](TensorIndex input) { return !input.valid() || countsAsConstant(graph.tensors[input]); });
    return inputs;
}

IndexedVector<OperatorIndex, bool> inPlaceOperators(const Graph& graph) {
    IndexedVector<TensorIndex, std::int32_t> claims(graph.tensors.size());
    for (const TensorIndex output : graph.outputs) {
        claims[output] = 2;
    }
    for (const Operator& op : graph.operators) {
        for (const TensorIndex input : variableInputs(graph, op)) {
            ++claims[input];
        }
    }
    IndexedVector<OperatorIndex, bool> inPlace;
    for (const Operator& op : graph.operators) {
        // Neither sizes nor types are compared.
        inPlace.push_back(isOneOf(op.code, inPlaceCodes) &&
                          std::ranges::all_of(variableInputs(graph, op), [&](TensorIndex input) {
                              const TensorIndex output = op.outputs.front();
                              return claims[input] <= 1 && claims[output] <= 1 &&
                                     graph.tensors[input].rank() == graph.tensors[output].rank();
                          }));
    }
    return inPlace;
}

TrainedRange::TrainedRange(const Graph& graph, const PlanOptions& options)
    : config(options.training.trainableOps) {
    const std::int32_t operators = graph.operators.nextIndex().value;
    const std::int32_t layers = options.training.trainLayers.value_or(0);
    overshoots = config.empty() && layers > operators;
    first = config.empty() ? OperatorIndex(layers == 0 || overshoots ? 0 : operators - layers)
                           : config.begin()->first;
}

std::optional<TrainedPart> TrainedRange::partOf(const Graph& graph, OperatorIndex op) const {
    if (!config.empty()) {
        return config.contains(op) ? std::optional(config.at(op)) : std::nullopt;
    }
    const OpCode code = graph.operators[op].code;
    const bool hasWeights = code == CONV_2D || code == FULLY_CONNECTED || code == GRU;
    return op >= first && hasWeights ? std::optional(TrainedPart::All) : std::nullopt;
}

SlotLists inferenceLists(const Graph& graph, bool keepInput,
                         const IndexedVector<OperatorIndex, bool>& inPlace) {
    return forwardLists(graph, keepInput,
                        [&](OperatorIndex op) { return ForwardRule{.inPlace = inPlace[op]}; });
}

SlotLists trainingForwardLists(const Graph& graph, bool keepInput, const TrainedRange& range) {
    return forwardLists(graph, keepInput, [&](OperatorIndex index) {
        if (index < range.first || range.overshoots) {
            return ForwardRule();
        }
        const Operator& op = graph.operators[index];
        const bool trainsWeights =
            range.config.contains(index) && range.config.at(index) != TrainedPart::Bias;
        const bool mayHaveActivation =
            (op.code == CONV_2D || op.code == FULLY_CONNECTED) && op.options.present;
        return ForwardRule{.keepsInputs = range.config.empty() || trainsWeights || op.code == MAX_POOL_2D,
                           .keepsOutputs = trainsWeights || mayHaveActivation};
    });
}

SlotLists backwardLists(const Graph& graph, const TrainedRange& range) {
    Records records(graph.tensors.size());
    for (const TensorIndex output : graph.outputs) {
        records[output] = Record{.free = 0};
    }
    const std::int32_t slots = graph.operators.nextIndex().value - range.first.value;
    for (std::int32_t slot = 0; slot < slots; ++slot) {
        const OperatorIndex index = graph.operators.nextIndex() - 1 - slot;
        const Operator& op = graph.operators[index];
        const std::optional<TrainedPart> part = range.partOf(graph, index);
        for (std::size_t position = 0; position < op.inputs.size(); ++position) {
            const TensorIndex input = op.inputs[position];
            if (!input.valid()) {
                continue;
            }
            if (!countsAsConstant(graph.tensors[input])) {
                records[input] = index == range.first ? Record{.free = slot} : Record{.alloc = slot};
            } else if (part && (part != TrainedPart::Bias || position == biasPosition)) {
                records[input] = Record{.alloc = slot};
            }
        }
        for (const TensorIndex output : op.outputs) {
            if (output.valid() && records[output]) {
                records[output]->free = slot;
            }
        }
    }
    return listsOf(records, static_cast<std::size_t>(slots), static_cast<std::size_t>(slots));
}

}  // namespace arenascope::onert_micro
