// Each backend plans its own tensors of each subgraph into an arena of its own, and counts only its own
// readers. The graph's inputs and outputs, constants, variables and dynamic tensors lie in none.

#include <numeric>

#include "core/ir/operator_rules.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/runtimes/onert/process_heap.h"
#include "core/planning/runtimes/onert/use_counting.h"
#include "core/planning/runtimes/refusals.h"

namespace arenascope::onert {
namespace {

constexpr std::array viewCodes{OpCode::RESHAPE, OpCode::EXPAND_DIMS, OpCode::SQUEEZE};

/// onert folds nothing, so a shape that an operator computes is unknown to it.
bool hasComputedShape(const Graph& graph, const Operator& op) {
    const OperatorRule* rule = ruleFor(op.code);
    for (std::size_t slot = 0; rule != nullptr && slot < std::min<std::size_t>(op.inputs.size(), 32);
         ++slot) {
        if ((rule->shapeInputs >> slot & 1U) != 0 && op.inputs[slot].valid() &&
            !graph.tensors[op.inputs[slot]].isConstant()) {
            return true;
        }
    }
    return false;
}

class InferenceBuilder {
public:
    explicit InferenceBuilder(ScheduleBuilder& builder)
        : builder_(builder), schedule_(builder.schedule()), model_(*schedule_.model) {
        for (const Graph& graph : model_.graphs) {
            orders_.push_back(lowered_.emplace_back(graph, Mode::Inference).executionOrder());
        }
    }

    void build() {
        calls_ = builder_.addForwardPass({.order = [&](GraphIndex graph) { return orders_[graph]; }});
        markEnds();
        markDynamic(calls_.front());
        addUncalledGraphs();
        if (model_.package) {
            countEdges();
        }
        for (const GraphCall& call : std::span(calls_).subspan(model_.package ? 1 : 0)) {
            for (const Backend backend : {Backend::Kernels, Backend::Builtin, Backend::Ggml}) {
                planBackend(call, backend);
            }
        }
        builder_.countOutside(Storage::Caller, "inputs-and-outputs",
                              "The application gives onert a buffer for each input and output of the model.");
        countRunTimeBlocks();
        reportVariables();
        schedule_.assumptions.emplace_back(
            "onert's cpu backend, with the input shapes set before compiling.");
        countInferenceHeap(schedule_);
    }

private:
    /// onert compiles every subgraph, and so allocates the arenas of those that this entry never calls.
    void addUncalledGraphs() {
        IndexedVector<GraphIndex, bool> called(model_.graphs.size());
        for (const GraphCall& call : calls_) {
            called[call.graph] = true;
        }
        for (const GraphIndex graph : model_.graphs.indexes()) {
            if (called[graph]) {
                continue;
            }
            const GraphCall& idle =
                calls_.emplace_back(GraphCall{.graph = graph, .buffers = builder_.addTensors(graph)});
            for (const BufferId buffer : idle.buffers) {
                if (buffer.valid() && builder_[buffer].storage == Storage::Dynamic) {
                    builder_[buffer].storage = Storage::Transient;
                    dynamic_.insert(buffer);
                }
            }
            for (const auto* ends : {&model_.graphs[graph].inputs, &model_.graphs[graph].outputs}) {
                std::ranges::copy(distinctBuffers(*ends, idle.buffers), std::inserter(ends_, ends_.end()));
            }
        }
    }

    void markEnds() {
        for (const RoutineIndex index : schedule_.routines.indexes()) {
            const Routine& routine = schedule_.routines[index];
            for (const auto* buffers : {&routine.inputs, &routine.outputs}) {
                for (const BufferId id : *buffers) {
                    if (!id.valid() || !ends_.insert(id).second ||
                        builder_[id].storage != Storage::Transient) {
                        continue;
                    }
                    if (index == calls_.front().routine) {
                        builder_[id].storage = Storage::Caller;
                    } else {
                        builder_[id].rule =
                            "It has no bytes of its own: a subgraph reads and writes the tensors of the "
                            "operator that calls it.";
                    }
                }
            }
        }
    }

    /// An edge's count of users never falls to zero, so its block lasts until the next run has made a new
    /// one.
    void countEdges() {
        OutsidePart edges{
            .name = "edges",
            .why = "Each output that one model hands to others is a heap block, which its readers share."};
        Bytes largest;
        for (const BufferId id : calls_.front().buffers) {
            if (id.valid() && !ends_.contains(id) && builder_[id].storage == Storage::Transient) {
                builder_.keepAlive(id, builder_.lastStep());
                builder_[id].rule =
                    "It is an edge between models, which onert keeps until the next run replaces it.";
                edges.entries.push_back({labelOf(builder_[id]), builder_[id].size});
                edges.buffers.push_back(id);
                edges.bytes += builder_[id].size;
                largest = std::max(largest, builder_[id].size);
            }
        }
        edges.entries.push_back({"a new block, while the one of the last run is still there", largest});
        edges.bytes += largest;
        schedule_.outside.push_back(std::move(edges));
    }

    [[nodiscard]] bool isDynamic(BufferId id) const {
        return id.valid() && (dynamic_.contains(id) || schedule_.buffers[id].storage == Storage::Dynamic);
    }

    /// One dynamic operand makes all outputs of an operator dynamic, and all inputs of the graphs that it
    /// calls.
    void markDynamic(const GraphCall& call) {
        const Graph& graph = model_.graphs[call.graph];
        const auto dynamic = [&](BufferId id) { return isDynamic(id); };
        for (const OperatorIndex op : graph.operators.indexes()) {
            const Step& step = schedule_.steps[call.steps[op].first];
            bool spreads = std::ranges::any_of(step.operands, dynamic, &Operand::buffer) ||
                           hasComputedShape(graph, graph.operators[op]);
            for (const RoutineIndex child : step.children) {
                const Routine& routine = schedule_.routines[child];
                if (spreads) {
                    dynamic_.insert(routine.inputs.begin(), routine.inputs.end());
                }
                markDynamic(calls_[static_cast<std::size_t>(child.value)]);
                spreads = spreads || std::ranges::any_of(routine.outputs, dynamic);
            }
            for (const Operand& operand : step.operands) {
                if (spreads && operand.port == Port::Output) {
                    dynamic_.insert(operand.buffer);
                }
            }
        }
    }

    void planBackend(const GraphCall& call, Backend backend) {
        const Graph& graph = model_.graphs[call.graph];
        const LoweredGraph& lowered = lowered_[call.graph];
        UseCounting counting;
        for (const OperandIndex operand : lowered.partialGraph(backend).operands) {
            const BufferId id = call.buffers[lowered.operands[operand].tensor];
            if (lowered.operands[operand].owner == backend && id.valid() && !ends_.contains(id) &&
                !isDynamic(id) && builder_[id].storage == Storage::Transient) {
                counting.buffers.push_back(id);
            }
        }
        if (counting.buffers.empty() && (backend != Backend::Kernels || call.graph != schedule_.entry)) {
            return;
        }
        for (const OperatorIndex op : orders_[call.graph]) {
            if (lowered.operators[op].backend == backend) {
                counting.turns.push_back({distinctBuffers(graph.operators[op].outputs, call.buffers),
                                          distinctBuffers(graph.operators[op].inputs, call.buffers),
                                          {},
                                          call.routine.valid() ? call.steps[op].first : StepIndex()});
            }
        }
        const ArenaIndex arena = arenaFor(call.graph, backend);
        for (const BufferId id : counting.buffers) {
            builder_[id].arena = arena;
            builder_[id].alignment = schedule_.options.runtime.alignment.value_or(1_B);
        }
        if (backend == Backend::Kernels) {
            shareViews(call, counting);
        }
        if (schedule_.options.runtime.executor == Executor::Dataflow) {
            counting.turns.clear();
        }
        schedule_.arenas[arena].counting.planner = "planTensors";
        counting.addEventsTo(schedule_.arenas[arena]);
        holdUnused(call, counting);
    }

    ArenaIndex arenaFor(GraphIndex graph, Backend backend) {
        const std::string name = std::string(backend == Backend::Kernels ? "activations"
                                             : backend == Backend::Ggml  ? "ggml"
                                                                         : "builtin") +
                                 (graph == schedule_.entry ? "" : fmt::format("@{}", graph));
        const auto [entry, added] = arenas_.try_emplace(name, schedule_.arenas.nextIndex());
        if (added) {
            schedule_.arenas.add({.name = name});
        }
        return entry->second;
    }

    /// A view shares its source's bytes if this backend owns both, and reads the view.
    void shareViews(const GraphCall& call, UseCounting& counting) {
        const Graph& graph = model_.graphs[call.graph];
        const std::vector<BufferId> unread = counting.unused();
        std::set<BufferId> shareable(counting.buffers.begin(), counting.buffers.end());
        for (const BufferId id : unread) {
            shareable.erase(id);
        }
        for (const OperatorIndex index : graph.operators.indexes()) {
            const Operator& op = graph.operators[index];
            if (!isOneOf(op.code, viewCodes) || !shareable.contains(call.buffers[op.outputs.front()])) {
                continue;
            }
            const BufferId view = call.buffers[op.outputs.front()];
            BufferId source = call.buffers[op.inputs.front()];
            if (!source.valid()) {
                source = builder_.addTensor(call.graph, op.inputs.front());
                if (call.routine.valid()) {
                    builder_.addOperand(call.steps[index].first, {Port::Input, 0, source});
                }
            } else if (!shareable.contains(source)) {
                continue;
            }
            counting.sources[view] = counting.sources.contains(source) ? counting.sources[source] : source;
            builder_[view].storage = builder_[source].storage;
            // In a graph that never runs, a view holds no value and so is in no arena.
            builder_[view].setAlias(call.routine.valid() ? source : BufferId());
            builder_[view].arena = call.routine.valid() ? builder_[source].arena : ArenaIndex();
        }
        std::erase_if(counting.buffers,
                      [&](BufferId id) { return builder_[id].storage == Storage::Constant; });
    }

    void holdUnused(const GraphCall& call, const UseCounting& counting) {
        const bool dataflow = schedule_.options.runtime.executor == Executor::Dataflow;
        for (const BufferId id : counting.unused()) {
            if (!call.routine.valid()) {
                builder_[id].rule =
                    "Its subgraph is never called from this entry point, but onert allocates an arena for it "
                    "anyway.";
            } else if (!builder_[id].aliasOf().valid()) {
                const IndexRange<StepIndex> steps = schedule_.routines[call.routine].steps;
                builder_.keepAlive(id, steps.past - 1);
                builder_.keepAlive(id, dataflow ? steps.first : builder_[id].first);
                builder_[id].rule = dataflow
                                        ? "The dataflow executor has no fixed order, so it reuses nothing."
                                        : "No operator of its own backend reads it, so it is released last.";
            }
        }
    }

    /// Counts the tensors that onert allocates during a run, if we know their sizes although it does not.
    void countRunTimeBlocks() {
        IndexedVector<StepIndex, Bytes> changes(schedule_.steps.size() + 1);
        const auto hold = [&](BufferId id, StepIndex first, StepIndex last) {
            if (id.valid() && builder_[id].storage == Storage::Transient && first.valid()) {
                changes[first] += builder_[id].size;
                changes[last + 1] -= builder_[id].size;
            }
        };
        for (const BufferId id : dynamic_) {
            if (id.valid() && !ends_.contains(id)) {
                builder_[id].rule =
                    "onert learns its shape only at run time, and then takes a heap block for it.";
                hold(id, builder_[id].first, builder_[id].last);
            }
        }
        for (const StepIndex index : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[index];
            if (step.children.empty() || model_.graphs[step.graph].operators[step.op].code != OpCode::WHILE) {
                continue;
            }
            for (const RoutineIndex child : step.children) {
                for (const BufferId result : schedule_.routines[child].outputs) {
                    hold(result, index, schedule_.routines[step.children.back()].steps.past - 1);
                }
            }
        }
        std::partial_sum(changes.begin(), changes.end(), changes.begin());
        if (const Bytes peak = std::ranges::max(changes); peak > 0_B) {
            schedule_.outside.push_back(
                {.name = "run-time-blocks",
                 .bytes = peak,
                 .exact = false,
                 .why = "The most heap memory that onert allocates at one time while it runs, for dynamic "
                        "tensors and for the results of a loop's current round."});
        }
    }

    void reportVariables() {
        const auto variables = buffersWhere(schedule_, [](BufferId, const Buffer& buffer) {
            return buffer.role == Role::State && buffer.tensor.valid();
        });
        reportBuffers(
            schedule_, Level::Error, FindingKind::UnplannedVariable, variables,
            "onert gives no memory to variable tensors, and crashes when it reads {keys}. Here they "
            "lie outside the arenas. Export the model with its state as inputs and outputs.");
    }

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    const Model& model_;
    IndexedVector<GraphIndex, LoweredGraph> lowered_;
    IndexedVector<GraphIndex, std::vector<OperatorIndex>> orders_;
    std::vector<GraphCall> calls_;  ///< By routine, then the graphs that are never called.
    std::set<BufferId> ends_;       ///< The inputs and outputs of all calls.
    std::set<BufferId> dynamic_;    ///< Those that onert sizes at run time, even if we know the size.
    std::map<std::string, ArenaIndex> arenas_;
};

}  // namespace

void addInference(ScheduleBuilder& builder) {
    InferenceBuilder(builder).build();
}

}  // namespace arenascope::onert
