#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// How many weights and biases these operators train.
std::int64_t trainedWeightCount(const Graph& graph, const TrainableOps& operators);

/// The operators that completed training options train, without those that have no weights.
TrainableOps weightedOperators(const Model& model, const PlanOptions& options);

/// The plan that trains the most weights, of those that the options train, within the options' budget: each
/// operator whole, half, its bias or not at all. Null if none trains more than `toBeat`.
///
/// It is a branch and bound that rests on training more never needing less. On a small model it ends with the
/// best set; on a large one it stops after a bounded number of plans.
PlanPtr planMostWeights(const ModelPtr& model, const PlanOptions& options, std::int64_t toBeat,
                        const std::stop_token& stop = {});

}  // namespace arenascope
