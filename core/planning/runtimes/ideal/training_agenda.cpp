#include "core/planning/runtimes/ideal/training_agenda.h"

#include <algorithm>
#include <numeric>

#include "core/ir/operator_rules.h"
#include "core/ir/ruled_out.h"
#include "core/kernels/activation.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

TrainingGraph minimalTrainingGraph(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    TrainingGraph training(model, entry,
                           listedOperators(model, entry, options.training.trainLayers.value_or(0),
                                           options.training.trainableOps),
                           BackwardRules::Minimal);
    if (const auto refusal = training.refusal()) {
        throw RuledOut(sentence("{}: {}", model.name, *refusal));
    }
    return training;
}

/// A byte can say which tap of the window was the largest.
bool hasSmallWindow(const Operator& op) {
    constexpr std::int64_t mostTaps = 256;
    return op.code == OpCode::MAX_POOL_2D &&
           std::int64_t{op.options.filterHeight} * op.options.filterWidth <= mostTaps;
}

/// A tensor that only ReLUs and max pools would keep gives way to their masks and positions.
void keepOnlyNotes(TrainingGraph& training) {
    const Graph& graph = training.graph;
    IndexedVector<TensorIndex, TensorIndex> hosts(graph.tensors.size());  // A view keeps its source's bytes.
    std::iota(hosts.begin(), hosts.end(), TensorIndex(0));
    for (const Operator& op : graph.operators) {
        if (const OperatorRule* rule = ruleFor(op.code); rule != nullptr && rule->sharing == Sharing::View) {
            hosts[op.outputs.at(0)] = hosts[op.inputs.at(0)];
        }
    }
    IndexedVector<TensorIndex, bool> isKept(graph.tensors.size());
    for (const BackwardOperator& backward : training.backward) {
        const Operator& op = graph.operators[backward.op];
        for (const std::size_t slot : hasSmallWindow(op) ? std::vector<std::size_t>() : backward.keptInputs) {
            isKept[hosts[op.inputs[slot]]] = true;
        }
        if (backward.keepsOutput && !clippingOf(op)) {
            isKept[hosts[op.outputs.front()]] = true;
        }
    }
    for (BackwardOperator& backward : training.backward) {
        const Operator& op = graph.operators[backward.op];
        if (backward.keepsOutput && clippingOf(op) && !isKept[hosts[op.outputs.front()]]) {
            backward.keepsOutput = false;
            backward.readsMask = true;
        }
        if (hasSmallWindow(op) && !isKept[hosts[op.inputs.front()]]) {
            backward.keptInputs.clear();
            backward.readsPositions = true;
        }
    }
}

}  // namespace

TrainingAgenda::TrainingAgenda(const Model& model, const PlanOptions& options)
    : training(minimalTrainingGraph(model, options)), uses(training.graph.operators.size()) {
    keepOnlyNotes(training);
    firstWhole = traitsOf(options).generatesCode ? firstTrainedOf(training) : OperatorIndex(0);
    for (const OperatorIndex index : uses.indexes()) {
        const Operator& op = training.graph.operators[index];
        for (const auto& [tensors, port] :
             {std::pair{&op.inputs, Port::Input}, std::pair{&op.outputs, Port::Output}}) {
            for (std::int32_t slot = 0; slot < std::ssize(*tensors); ++slot) {
                if (const TensorIndex tensor = (*tensors)[slot]; tensor.valid()) {
                    uses[index].forward.push_back({AgendaUse::Value, tensor, port, slot,
                                                   port == Port::Input ? Access::Read : Access::Write});
                }
            }
        }
    }
    const bool mayDescend = options.training.optimizer.value_or(Optimizer::Sgd) == Optimizer::Sgd &&
                            options.shapes.batch.value_or(1) == 1;
    IndexedVector<TensorIndex, bool> hasGradient(training.graph.tensors.size());
    for (const BackwardOperator& backward : training.backward) {
        addBackwardUses(backward, mayDescend, hasGradient);
    }
    maskedUses_ = uses;
    for (const BackwardOperator& backward : training.backward) {
        if (Uses& masked = maskedUses_[backward.op];
            backward.keepsOutput && clippingOf(training.graph.operators[backward.op])) {
            AgendaUse& output = *std::ranges::find(masked.backward, Port::Output, &AgendaUse::port);
            output = {AgendaUse::Mask, output.tensor, Port::Mask};
            masked.notes.push_back({AgendaUse::Mask, output.tensor, Port::Mask, 0, Access::Write});
        }
    }
}

void TrainingAgenda::addBackwardUses(const BackwardOperator& backward, bool mayDescend,
                                     IndexedVector<TensorIndex, bool>& hasGradient) {
    const Operator& op = training.graph.operators[backward.op];
    const TensorIndex output = op.outputs.front();
    Uses& own = uses[backward.op];
    if (backward.op != training.lossOperator) {
        own.backward.push_back({AgendaUse::Gradient, output, Port::OutputGradient});
    }
    for (std::int32_t slot = 0; slot < std::ssize(op.inputs); ++slot) {
        const TensorIndex input = op.inputs[slot];
        // A constant has a buffer only if it is trained.
        if (input.valid() && (std::ranges::count(backward.keptInputs, slot) > 0 ||
                              training.graph.tensors[input].isConstant())) {
            own.backward.push_back({AgendaUse::Value, input, Port::Input, slot});
        }
    }
    if (backward.keepsOutput) {
        own.backward.push_back({AgendaUse::Value, output, Port::Output});
    }
    for (const auto& [isRead, kind, port] :
         {std::tuple{backward.readsMask, AgendaUse::Mask, Port::Mask},
          std::tuple{backward.readsPositions, AgendaUse::Positions, Port::Argmax}}) {
        if (isRead) {
            own.notes.push_back({kind, output, port, 0, Access::Write});
            own.backward.push_back({kind, output, port});
        }
    }
    for (const std::size_t position : backward.gradients) {
        const TensorIndex input = op.inputs[position];
        const auto slot = static_cast<std::int32_t>(position);
        // A weight that another operator shares must stay as it is for that one.
        const auto isOwn = [&](const TrainingNode& use) { return use.op == backward.op; };
        if (mayDescend && isWeighted(op.code) && training.graph.tensors[input].isConstant() &&
            std::ranges::all_of(training.values[input].uses, isOwn) &&
            std::ranges::count(op.inputs, input) == 1) {
            own.backward.push_back({AgendaUse::Descent, input, Port::InputGradient, slot, Access::Modify});
        } else {
            own.backward.push_back({AgendaUse::Gradient, input, Port::InputGradient, slot,
                                    hasGradient[input] ? Access::Modify : Access::Write});
            hasGradient[input] = true;
        }
    }
}

Bytes TrainingAgenda::sizeOf(const AgendaUse& use) const {
    const Tensor& tensor = training.graph.tensors[use.tensor];
    switch (use.kind) {
        case AgendaUse::Mask: return Bytes((tensor.elements() + 7) / 8);
        case AgendaUse::Positions: return Bytes(tensor.elements());
        default: return tensor.size();
    }
}

std::vector<AgendaItem> TrainingAgenda::itemsWith(const RecomputedOperators& recomputed) const {
    std::vector<AgendaItem> items;
    items.reserve(training.backward.size() + recomputed.size());
    IndexedVector<OperatorIndex, bool> isThere(recomputed.size());
    std::vector<OperatorIndex> fleeting;
    const auto producerOf = [&](const AgendaUse& use) {
        const std::vector<TrainingNode>& producers = training.values[use.tensor].definitions;
        return use.kind == AgendaUse::Value && use.access == Access::Read && !producers.empty()
                   ? producers.front().op
                   : OperatorIndex();
    };
    const auto demand = [&](const AgendaUse& use) {
        if (const OperatorIndex op = producerOf(use);
            stateIn(recomputed, op) != Recomputed::Never && !isThere[op]) {
            isThere[op] = true;
            items.push_back({op});
            if (recomputed[op] == Recomputed::Often) {
                fleeting.push_back(op);
            }
        }
    };
    for (const BackwardOperator& backward : training.backward) {
        if (backward.op == training.lossOperator) {
            continue;
        }
        const std::size_t first = items.size();
        const std::vector<AgendaUse>& needed = usesOf(backward.op, stateIn(recomputed, backward.op)).backward;
        std::ranges::for_each(needed, demand);
        for (std::size_t next = first; next < items.size(); ++next) {
            std::ranges::for_each(uses[items[next].op].forward, demand);
        }
        std::ranges::sort(std::span(items).subspan(first), {}, &AgendaItem::op);
        items.push_back({backward.op, true});
        // What this step has read, the next usually reads too.
        std::erase_if(fleeting, [&](OperatorIndex op) {
            isThere[op] = std::ranges::count(needed, op, producerOf) > 0;
            return !isThere[op];
        });
    }
    return items;
}

OperatorIndex firstTrainedOf(const TrainingGraph& training) {
    return std::ranges::min(training.backward, {}, &BackwardOperator::op).op;
}

}  // namespace arenascope
