#pragma once

#include "core/planning/runtimes/tflm/model_needs.h"

namespace arenascope::tflm {

/// Adds what TFLite Micro would refuse, get wrong or leave unknown about the schedule's model, and the
/// assumptions behind its sizes.
void addFindings(Schedule& schedule, const ModelNeeds& needs);

/// TFLite Micro keeps the shapes that the file states. An error if those are not the true ones, which the
/// schedule's model has.
std::optional<Finding> refusalOfShapes(const Model& file, const Schedule& schedule);

}  // namespace arenascope::tflm
