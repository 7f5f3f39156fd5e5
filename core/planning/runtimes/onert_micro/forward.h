#pragma once

#include "core/planning/runtimes/onert_micro/heap.h"
#include "core/planning/runtimes/onert_micro/run_layout.h"

namespace arenascope::onert_micro {

/// Adds forward passes, and runs the forward lists on the heap alongside their steps.
class ForwardRunner {
public:
    /// Makes the forward lists. If the layout has a range, the entry graph has those of training.
    ForwardRunner(ScheduleBuilder& builder, Heap& heap, RunLayout& layout);

    /// The entry graph's call. What its lists do not free is still on the heap.
    GraphCall addPass();

    /// What a GRU of the last pass keeps for its backward.
    [[nodiscard]] BufferId historyOf(OperatorIndex op) const;

    void addFindings();

private:
    void runCall(RoutineIndex routine);
    void runInPlace(const GraphCall& call, OperatorIndex op);
    std::vector<BufferId> allocateScratch(const GraphCall& call, OperatorIndex op);

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    Heap& heap_;
    RunLayout& layout_;
    std::map<OperatorIndex, BufferId> histories_;
    std::vector<BufferId> leaked_;
    std::vector<BufferId> overwrittenInputs_;
};

}  // namespace arenascope::onert_micro
