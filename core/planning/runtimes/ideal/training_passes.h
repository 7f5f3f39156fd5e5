#pragma once

#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope {

/// A training step: one pass, or with micro-batches a first pass that writes the weights' gradients, a
/// repeated one that adds to them, and one that updates.
void addTrainingPasses(ScheduleBuilder& builder, const IdealChoices& choices);

}  // namespace arenascope
