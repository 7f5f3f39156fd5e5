#pragma once

#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope {

/// Adds to a backward step the forward values that our kernel reads for the step's input gradients, and the
/// buffers that stand in for constants, all taken from the operator's forward step.
void addKernelReads(Step& backward, const Step& forward, const Model& model);

/// Adds to a backward step the gradients of those of the operator's outputs that have one.
void addOutputGradients(Step& backward, const Operator& op, const TensorBuffers& gradients);

/// One weight of an update step. The moments are invalid for SGD.
struct WeightUpdate {
    BufferId weight;
    BufferId gradient;
    BufferId firstMoment;
    BufferId secondMoment;
};

/// `weights` by the operator's input slot.
Step updateStep(const Schedule& schedule, OperatorIndex op,
                const std::map<std::int32_t, WeightUpdate>& weights, TrainedPart part);

/// Adam's two moments for a gradient, as Carried buffers `<key>.m` and `<key>.v`.
std::array<BufferId, 2> addMoments(ScheduleBuilder& builder, const Buffer& gradient);

/// The loss sees dimension 0 of the prediction as samples, and a bare vector as one sample.
float samplesIn(const Tensor& prediction);

/// Whether a SOFTMAX makes the graph's first output.
bool endsInSoftmax(const Graph& graph);

}  // namespace arenascope
