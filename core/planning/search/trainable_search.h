#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// How many weights and biases these operators train.
std::int64_t trainedWeightCount(const Graph& graph, const TrainableOps& operators);

/// The operators that completed training options train, without those that have no weights.
TrainableOps weightedOperators(const Model& model, const PlanOptions& options);

/// Searches for the plan that trains the most weights within the options' budget. Each operator that the
/// options train is trained whole, by half, in its bias only, or not at all. Null if no plan trains more
/// weights than `toBeat`.
///
/// It is a branch and bound, which assumes that training more never needs less memory. On a small model it
/// ends with the best set; on a large one it stops after a bounded number of plans.
PlanPtr planMostWeights(const ModelPtr& model, const PlanOptions& options, std::int64_t toBeat,
                        const std::stop_token& stop = {});

}  // namespace arenascope
