#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// From a model as loaded to its plan: fills in the defaults, infers shapes, schedules, places and checks.
/// An option that the runtime cannot honour is an InputError that says what to use instead.
/// A long search tells `onProgress` the share that is done.
PlanPtr planModel(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop = {},
                  const std::function<void(double)>& onProgress = {});

/// The same for searches that plan many times: it does not look for a setting that avoids a collision.
PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop = {});

/// The runtime's schedule without any search, which is enough to learn what it refuses.
Schedule plainSchedule(const Model& model, PlanOptions options);

/// Null where the model or the runtime rules these options out.
PlanPtr tryPlan(const ModelPtr& model, PlanOptions options, const std::stop_token& stop = {});

/// The plan has a budget, and its verdict is that it fits.
bool fitsBudget(const Plan& plan);

}  // namespace arenascope
