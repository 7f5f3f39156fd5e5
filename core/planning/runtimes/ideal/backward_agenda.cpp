#include "core/planning/runtimes/ideal/backward_agenda.h"

#include <algorithm>

#include "core/ir/ruled_out.h"

namespace arenascope {

std::vector<AgendaItem> backwardAgenda(const TrainingGraph& training, const RecomputedOperators& recomputed) {
    std::vector<AgendaItem> agenda;
    agenda.reserve(training.backward.size() + recomputed.size());
    RecomputedOperators pending = recomputed;
    const auto demand = [&](TensorIndex tensor) {
        for (const TrainingNode& producer : training.values[tensor].definitions) {
            if (pending.has(producer.op) && pending[producer.op]) {
                pending[producer.op] = false;
                agenda.push_back({producer.op});
            }
        }
    };
    for (const BackwardOperator& backward : training.backward) {
        if (backward.op == training.lossOperator) {
            continue;
        }
        const std::size_t first = agenda.size();
        const AgendaItem item{backward.op, &backward};
        forEachValueRead(training, item, demand);
        for (std::size_t next = first; next < agenda.size(); ++next) {
            const AgendaItem demanded = agenda[next];  // A copy, since the agenda grows.
            forEachValueRead(training, demanded, demand);
        }
        std::ranges::sort(std::span(agenda).subspan(first), {}, &AgendaItem::op);
        agenda.push_back(item);
    }
    return agenda;
}

TrainingGraph idealTrainingGraph(const Model& model, const PlanOptions& options) {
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

}  // namespace arenascope
