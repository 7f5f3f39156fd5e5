#pragma once

#include <functional>

#include "core/planning/runtimes/user_scratch.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// The buffer of each tensor of a graph; invalid where it has none, as most constants do.
using TensorBuffers = IndexedVector<TensorIndex, BufferId>;

/// One place on the time axis where a graph runs.
struct GraphCall {
    GraphIndex graph;
    RoutineIndex routine;
    TensorBuffers buffers;
    /// For each operator, its own step and then those of the subgraphs that it calls.
    IndexedVector<OperatorIndex, IndexRange<StepIndex>> steps;
};

/// A block that a kernel asks for.
struct ScratchRequest {
    const char* purpose;
    Bytes size;
};

/// What a runtime may choose about a forward pass.
struct LayoutRules {
    std::function<std::vector<OperatorIndex>(GraphIndex)> order;  ///< If empty, the file's.
    std::function<TensorBuffers(GraphIndex)> buffers;             ///< If empty, new ones for each call.
};

/// The parts of a schedule that all runtimes make alike. Buffers come out in no arena, with their tensor's
/// size and the shortest life that their uses allow; the runtime then changes what its rules say.
class ScheduleBuilder {
public:
    /// Refuses a key of --scratch that matches no operator.
    ScheduleBuilder(ModelPtr model, const PlanOptions& options);

    Schedule& schedule() { return schedule_; }
    Buffer& operator[](BufferId buffer) { return schedule_.buffers[buffer]; }
    [[nodiscard]] StepIndex lastStep() const { return schedule_.steps.nextIndex() - 1; }

    /// Its lifetime starts with the first use. A variable tensor has one Carried buffer however often it is
    /// asked for; a constant gives a Storage::Constant weight, and a tensor sized at run time a Dynamic
    /// buffer.
    BufferId addTensor(GraphIndex graph, TensorIndex tensor);
    BufferId addBuffer(Buffer buffer);

    /// Buffers for the graph's inputs, outputs and operands, by rising tensor index; none for constants.
    TensorBuffers addTensors(GraphIndex graph);

    /// Lengthens the lifetimes of its operands to cover it. Refuses more than limits::steps.
    StepIndex addStep(Step step);
    void addOperand(StepIndex step, Operand operand);
    void keepAlive(BufferId buffer, StepIndex step);

    /// An operator's forward with its inputs and outputs, not yet added. A variable input is modified.
    [[nodiscard]] Step forwardStep(GraphIndex graph, OperatorIndex op, const TensorBuffers& buffers) const;

    /// Adds the entry graph's forward steps as a new pass, with called subgraphs inline and resource
    /// variables bound. The entry graph's call comes first in the result, then the others by their first
    /// step. A pass past the limits is refused before anything is laid out.
    std::vector<GraphCall> addForwardPass(const LayoutRules& rules = {});

    /// A buffer `op<N>.s<K>` that the step writes, in its next free scratch slot.
    BufferId addScratch(StepIndex step, Bytes size, std::string name);
    void useAsScratch(StepIndex step, BufferId buffer);

    /// What --scratch asks for this operator: by its index in the entry graph, else by its type.
    [[nodiscard]] std::optional<Bytes> userScratch(GraphIndex graph, OperatorIndex op) const;

    /// Adds a part outside the arenas, itemised by buffer, for those with this storage that lie in no arena
    /// and are no alias. Nothing is added if there are none. A key-value cache gets a part of its own.
    void countOutside(Storage storage, std::string name, std::string why);

    /// Carried and Constant buffers get the whole run as their lifetime.
    Schedule finish() &&;

private:
    /// The resource variable behind each handle of a call, by its name.
    using Handles = std::map<TensorIndex, std::string>;

    Handles layOut(GraphIndex graph, Handles handles, int depth, const LayoutRules& rules,
                   std::vector<GraphCall>& calls);
    void layOutChildren(StepIndex caller, Handles& handles, int depth, const LayoutRules& rules,
                        std::vector<GraphCall>& calls);
    void markCache(const TensorBuffers& buffers);
    void bindResource(StepIndex step, Handles& handles);

    Schedule schedule_;
    IndexedVector<BufferId, bool> used_;
    std::map<std::pair<GraphIndex, TensorIndex>, BufferId> variables_;
    std::map<std::string, BufferId> resources_;
    UserScratch userScratch_;
};

std::vector<OperatorIndex> fileOrder(std::size_t operators);

/// The key, then the name if there is one.
std::string labelOf(const Buffer& buffer);

/// The valid indexes of a list of operands, each once, in order.
std::vector<TensorIndex> distinctOperands(const std::vector<TensorIndex>& operands);

/// The buffers of those of them that have one.
std::vector<BufferId> distinctBuffers(const std::vector<TensorIndex>& tensors, const TensorBuffers& buffers);

}  // namespace arenascope
