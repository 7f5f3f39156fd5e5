#pragma once

#include <set>

#include "core/planning/runtimes/onert_micro/forward.h"

namespace arenascope::onert_micro {

bool isHalf(TrainedPart part);

/// The part of an operator that its steps train. Only CONV_2D and FULLY_CONNECTED can be halved.
TrainedPart rowsTrained(const Graph& graph, const TrainedRange& range, OperatorIndex op);

/// Adds one sample's loss and backward steps, and runs the backward lists on the heap alongside them.
class BackwardRunner {
public:
    BackwardRunner(ScheduleBuilder& builder, Heap& heap, const TrainedRange& range,
                   const ForwardRunner& forward, const GraphCall& call);

    /// The gradients that are still on the heap afterwards.
    TensorBuffers run(BufferId target);

    [[nodiscard]] const TensorBuffers& gradients() const { return gradients_; }

    void addFindings();

private:
    void addGradients();
    void addLoss(BufferId target);
    void runSlot(std::size_t slot);
    void addInputGradients(Step& step);

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    const Graph& graph_;
    Heap& heap_;
    const TrainedRange& range_;
    const ForwardRunner& forward_;
    const GraphCall& call_;
    const SlotLists& lists_;

    TensorBuffers gradients_;
    IndexedVector<TensorIndex, bool> written_;  ///< Whose gradient a step has written.
    std::set<BufferId> late_;                   ///< Gradients, or values whose gradient has no block at all.
    std::vector<BufferId> overrun_;
};

}  // namespace arenascope::onert_micro
