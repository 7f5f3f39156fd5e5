#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/schedule.h"

namespace arenascope {

// Each runtime turns a model into a schedule. The model's shapes are those of one pass already, and the
// options have their defaults filled in.

Schedule scheduleOnert(const ModelPtr& model, const PlanOptions& options);
Schedule scheduleOnertMicro(const ModelPtr& model, const PlanOptions& options);
Schedule scheduleTflm(const ModelPtr& model, const PlanOptions& options);

/// Why onert would not train the model as loaded, whose batch a schedule no longer shows.
std::optional<Finding> onertRefusalOfFile(const Model& model, const Schedule& schedule);

/// The use-def chains behind a training schedule that has its model.
TrainingGraph trainingGraphOf(const Schedule& schedule);

}  // namespace arenascope
