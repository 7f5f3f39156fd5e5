#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// How many micro-batches make the batch; 1 without --micro-batch.
std::int32_t roundsOf(const PlanOptions& options);

/// An operator's multiply-adds, or the elements that it writes if those are more.
double workOf(const Graph& graph, const Operator& op);

struct Recomputation {
    std::int64_t operators = 0;
    double extraWork = 0;  ///< As a fraction of the forward and backward steps' work.
};

Recomputation recomputationIn(const Schedule& schedule);

/// What --recompute and --micro-batch cost, for a finding.
std::string recomputationNote(const Schedule& schedule);
std::string microBatchNote(const Schedule& schedule);

}  // namespace arenascope
