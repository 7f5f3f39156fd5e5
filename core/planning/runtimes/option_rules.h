#pragma once

#include "core/ir/model.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {

/// The shapes that --shape gives to inputs of the entry graph.
std::map<TensorIndex, Shape> givenShapes(const Model& model, GraphIndex entry, const PlanOptions& options);

/// The runtime that the options name, or else the one for the model's package or format.
Runtime runtimeFor(const Model& model, const PlanOptions& options);

/// Fills in what is absent, and refuses what the runtime or the mode cannot honour.
PlanOptions completedOptions(const Model& model, PlanOptions options);

/// The model with the context that the options ask for; null if it has that already.
ModelPtr withContextOf(const Model& model, const PlanOptions& options);

/// The inputs whose shapes in one pass the options change, which must have been completed.
std::map<TensorIndex, Shape> changedInputShapes(const Model& model, const PlanOptions& options);

}  // namespace arenascope
