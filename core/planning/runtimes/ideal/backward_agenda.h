#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/runtimes/ideal/ideal.h"

namespace arenascope {

/// A step after the loss.
struct AgendaItem {
    OperatorIndex op;
    const BackwardOperator* backward = nullptr;  ///< Null if the operator's forward runs again.
};

/// The backward pass with each recomputation just before the first step that needs it, and at most once.
std::vector<AgendaItem> backwardAgenda(const TrainingGraph& training, const RecomputedOperators& recomputed);

/// Calls `visit` with each tensor whose value the item reads; for a backward, that leaves out constants.
template <typename Visit>
void forEachValueRead(const TrainingGraph& training, const AgendaItem& item, const Visit& visit) {
    const Operator& op = training.graph.operators[item.op];
    const auto visitAll = [&](const std::vector<TensorIndex>& tensors) {
        for (const TensorIndex tensor : tensors) {
            if (tensor.valid()) {
                visit(tensor);
            }
        }
    };
    if (item.backward == nullptr) {
        visitAll(op.inputs);
        return;
    }
    for (const std::size_t slot : item.backward->keptInputs) {
        visit(op.inputs[slot]);
    }
    if (item.backward->keepsOutput) {
        visitAll(op.outputs);
    }
}

/// The smallest backward pass that trains the chosen operators. Refuses what our kernels cannot train.
TrainingGraph idealTrainingGraph(const Model& model, const PlanOptions& options);

}  // namespace arenascope
