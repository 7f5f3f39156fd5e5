#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/runtimes/ideal/training_agenda.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope {

/// The buffers of the weights that training changes, and the steps that update them.
class TrainedWeights {
public:
    TrainedWeights(ScheduleBuilder& builder, const TrainingAgenda& agenda);

    /// Lets the weights in the arena stand in for the model's constants.
    void bindValues(TensorBuffers& values) const;

    /// Invalid for a tensor that is not trained, or whose gradient is never stored.
    [[nodiscard]] BufferId gradientOf(TensorIndex tensor) const;

    /// Those with a gradient.
    [[nodiscard]] std::vector<TensorIndex> tensors() const;

    /// One step for each operator that owns some of these weights.
    void addUpdates(const std::vector<TensorIndex>& weights);

private:
    struct Weight {
        OperatorIndex owner;
        std::int32_t slot = 0;
        TrainedPart part = TrainedPart::All;
        bool descends = false;  ///< In its backward step.
        WeightUpdate buffers;
    };

    void add(TensorIndex index, Weight weight);

    ScheduleBuilder& builder_;
    const TrainingGraph& training_;
    std::map<TensorIndex, Weight> weights_;
};

/// The bytes of the input in `slot` that `part` trains: half of the rows, or all.
Bytes trainedBytes(const Tensor& tensor, std::size_t slot, TrainedPart part);

}  // namespace arenascope
