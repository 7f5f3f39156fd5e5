#pragma once

#include "core/ir/operator_rules.h"
#include "core/ir/training_graph.h"

namespace arenascope {

/// Works out which operators the backward pass goes through, and what each of them does.
class BackwardChoice {
public:
    /// `training` has its loss operator already.
    BackwardChoice(const TrainingGraph& training, const TrainableOps& listed, BackwardRules rules);

    [[nodiscard]] bool needs(OperatorIndex op) const { return needed_[op]; }
    [[nodiscard]] BackwardOperator backwardOf(OperatorIndex index) const;

private:
    [[nodiscard]] bool carriesGradient(TensorIndex index) const;
    [[nodiscard]] std::vector<std::size_t> weightGradients(OperatorIndex op) const;
    [[nodiscard]] BackwardNeeds valuesRead(const BackwardOperator& backward) const;

    const Graph& graph_;
    OperatorIndex lossOperator_;
    const TrainableOps& listed_;
    BackwardRules rules_;
    IndexedVector<OperatorIndex, bool> needed_;
    IndexedVector<TensorIndex, bool> followsWeights_;
};

}  // namespace arenascope
