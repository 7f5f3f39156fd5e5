#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// How closely two models' outputs must agree. Integers always agree bit for bit. The strictest comes first.
enum class Agreement : std::int8_t { Identical, FloatsToRounding };

struct Verification {
    bool ran = false;  ///< False if the original cannot be run here, so that only the checker has spoken.
    std::string text;  ///< A sentence for the user.
};

/// Runs a rewritten model inside its plan, under the check of every read, and compares its outputs on seeded
/// inputs with the original's. Throws RunError if they differ, or if a live byte is overwritten.
Verification verifyRewrite(const ModelPtr& original, const PlanPtr& rewritten,
                           Agreement agreement = Agreement::Identical);

/// A plan of the model that is sound whatever offline plan its file holds, to get its true outputs from.
PlanPtr trustedPlanOf(const ModelPtr& model, const PlanOptions& options);

}  // namespace arenascope
