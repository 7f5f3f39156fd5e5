#pragma once

#include "core/planning/runtimes/onert_micro/lists.h"
#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/schedule_builder.h"

/// What onert-micro's portable kernels allocate for themselves, and what they refuse.
namespace arenascope::onert_micro {

std::vector<ScratchRequest> forwardScratchOf(const Operands& operands);

/// `propagates` is false for the first operator of the trained range, whose input needs no gradient.
std::vector<ScratchRequest> backwardScratchOf(const Operands& operands, bool propagates);

/// What a GRU keeps from its forward to its backward.
ScratchRequest gruHistoryOf(const Operands& operands);

void addRefusals(Schedule& schedule);

/// For a schedule that has its steps.
void reportIgnoredTransposes(Schedule& schedule);

/// Refusals, and warnings where the real kernels compute something else than ours.
void addTrainingRefusals(Schedule& schedule, const TrainedRange& range);

}  // namespace arenascope::onert_micro
