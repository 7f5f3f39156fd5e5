#pragma once

#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// Refuses options under which the runtime reads no training config.
void requireTrainingConfig(const Model& model, const PlanOptions& options);

/// The plan whose trained operators belong in the runtime's config file: those of the best remedy that
/// chooses operators, or else the most weights that fit. Null if no set of operators fits.
PlanPtr planForTrainingConfig(const ModelPtr& model, const Remedies& remedies);

}  // namespace arenascope
