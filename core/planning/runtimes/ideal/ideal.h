#pragma once

#include <functional>

#include "core/planning/runtimes/ideal/training_agenda.h"
#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// Adds a training pass's steps for the operators before `TrainingAgenda::firstWhole`. It gives the buffers
/// of the graph's inputs, and puts into `values` those that later operators read.
using FrozenSteps = std::function<std::vector<BufferId>(ScheduleBuilder&, TensorBuffers& values)>;

/// The choices that a search makes for the ideal runtime.
struct IdealChoices {
    /// A graph that is not listed runs in the file's order.
    std::map<GraphIndex, std::vector<OperatorIndex>> orders;
    bool inPlace = true;
    /// Their results are dropped after the forward pass, and made again when the backward pass needs them.
    RecomputedOperators recomputed;
    FrozenSteps frozenSteps;  ///< If empty, those operators run whole.
};

/// One arena for everything, in which each buffer lives exactly as long as it is needed.
Schedule scheduleIdeal(const ModelPtr& model, const PlanOptions& options, const IdealChoices& choices = {});

/// For training, the model with a float head if the trained operators are int8. Null if it stays as it is.
ModelPtr modelToTrain(const Model& model, const PlanOptions& options);

}  // namespace arenascope
