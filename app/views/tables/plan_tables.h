#pragma once

#include "app/widgets/table_model.h"
#include "core/execution/execution.h"
#include "core/planning/analysis/layers.h"

namespace arenascope {

/// An item is a BufferId. A filter that is a number keeps the buffers alive in that step.
TableContent bufferTable(const PlanPtr& plan);

/// An item is a position in Plan::findings.
TableContent findingTable(const PlanPtr& plan);

/// An item is a position in `layers`, which point into the plan's model.
TableContent layerTable(const PlanPtr& plan, const std::shared_ptr<const std::vector<Layer>>& layers);

/// An item is a StepIndex. Times come from `trace`, whatever it holds when a cell is shown.
TableContent stepTable(const PlanPtr& plan, const std::shared_ptr<const Trace>& trace);

}  // namespace arenascope
