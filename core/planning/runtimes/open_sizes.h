#pragma once

#include "core/base/sentence.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// Names the inputs whose length or image size the file leaves open and the options do not give, and says how
/// to give it. Empty if there is none.
Sentence openInputsText(const Model& model, const PlanOptions& options);

/// Adds the findings about memory that no runtime's rules can count: open inputs, and subgraphs whose calls
/// we do not follow.
void reportOpenSizes(Schedule& schedule);

}  // namespace arenascope
