#pragma once

#include "core/planning/schedule.h"

/// onert-micro has no arena. It keeps a list of tensors to allocate before each operator, and one to free
/// after.
namespace arenascope::onert_micro {

/// A tensor whose buffer has a `data` field counts, even if that is empty.
bool countsAsConstant(const Tensor& tensor);

/// The inputs that are neither absent nor constant, repeats included.
std::vector<TensorIndex> variableInputs(const Graph& graph, const Operator& op);

/// The operators whose output takes over the block of their first variable input. Inference only.
IndexedVector<OperatorIndex, bool> inPlaceOperators(const Graph& graph);

/// The operators that training goes through: all from `first` on.
struct TrainedRange {
    TrainedRange(const Graph& graph, const PlanOptions& options);

    OperatorIndex first;
    TrainableOps config;  ///< If empty, every CONV_2D, FULLY_CONNECTED and GRU of the range is trained.
    /// If more layers are asked for than the model has, the forward lists keep no values, although the
    /// backward pass covers all layers.
    bool overshoots = false;

    /// Nothing for an operator whose constants get no gradient.
    [[nodiscard]] std::optional<TrainedPart> partOf(const Graph& graph, OperatorIndex op) const;
};

/// Slot k belongs to operator k; one more `free` slot, which never runs, holds the graph's outputs.
SlotLists inferenceLists(const Graph& graph, bool keepInput,
                         const IndexedVector<OperatorIndex, bool>& inPlace);
SlotLists trainingForwardLists(const Graph& graph, bool keepInput, const TrainedRange& range);

/// Slot s belongs to the s-th operator from the end. To allocate a tensor here means its gradient; to free it
/// means both its gradient and its value.
SlotLists backwardLists(const Graph& graph, const TrainedRange& range);

}  // namespace arenascope::onert_micro
