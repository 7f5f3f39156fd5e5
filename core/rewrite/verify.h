#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// How closely two models' outputs must agree. Integers agree bit for bit. The strictest comes first.
/// `ToRoundingOfSums` is for other kernels, which add floats in another order in every layer. A float may
/// then be off by a small share of its output's largest, and so may an integer that is quantised from one.
enum class Agreement : std::int8_t { Identical, FloatsToRounding, ToRoundingOfSums };

struct Verification {
    bool ran = false;  ///< False if the original cannot be run here, so that only the checker has spoken.
    std::string text;  ///< A sentence for the user. Empty if the model is unchanged.
    /// Sentences on the devices where the new model goes wrong, or needs more than the original.
    std::vector<std::string> warnings;
};

/// Runs a rewritten model inside its plan, under the check of every read, and compares its outputs on seeded
/// inputs with the original's. Where it takes or gives quantised values in the place of floats, those are
/// converted. Throws RunError if they differ, or if a live byte is overwritten.
Verification verifyRewrite(const ModelPtr& original, const PlanPtr& rewritten,
                           Agreement agreement = Agreement::Identical);

/// Trains one step with a generated program's kernels, under the check of every read, and one with the usual
/// kernels in the yardstick's plainest plan. Throws RunError if the losses or the gradients differ.
Verification verifyTraining(const ModelPtr& original, const PlanPtr& program);

/// A plan of the model that is sound whatever offline plan its file holds, to get its true outputs from.
PlanPtr trustedPlanOf(const ModelPtr& model, const PlanOptions& options);

}  // namespace arenascope
