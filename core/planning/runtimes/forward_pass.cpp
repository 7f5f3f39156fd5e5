// The part of ScheduleBuilder that follows calls into subgraphs.

#include <algorithm>
#include <numeric>

#include "core/base/limits.h"
#include "core/ir/decoder/decoder.h"
#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope {
namespace {

/// Each call of a subgraph has its tensors again, so a pass may have more of them than a model.
constexpr std::int64_t mostTensorsLaidOut = 2 * limits::tensors;

struct LayoutSize {
    std::int64_t steps = 0;
    std::int64_t tensors = 0;
};

/// With the graphs that it calls. Calls can double at each level, so counting stops just past the limits.
LayoutSize layoutSizeOf(const Model& model, GraphIndex index, std::map<GraphIndex, LayoutSize>& known) {
    if (!known.contains(index)) {
        const Graph& graph = model.graphs[index];
        LayoutSize size{std::ssize(graph.operators), std::ssize(graph.tensors)};
        for (const Operator& op : graph.operators) {
            for (const GraphIndex child : op.children()) {
                const LayoutSize called = layoutSizeOf(model, child, known);
                const std::int64_t entering = 1;
                size = {std::min(size.steps + entering + called.steps, limits::steps + 1),
                        std::min(size.tensors + called.tensors, mostTensorsLaidOut + 1)};
            }
        }
        known[index] = size;
    }
    return known[index];
}

void requireLayoutWithinLimits(const Model& model, GraphIndex entry) {
    std::map<GraphIndex, LayoutSize> known;
    const LayoutSize size = layoutSizeOf(model, entry, known);
    const auto requireWithin = [&](std::int64_t count, std::int64_t limit, std::string_view what) {
        ruleOutUnless(count <= limit,
                      "{}: with each call of a subgraph laid out, a run has more {} than the limit of {}",
                      model.name, what, groupedDigits(limit));
    };
    requireWithin(size.steps, limits::steps, "steps");
    requireWithin(size.tensors, mostTensorsLaidOut, "tensors");
}

std::vector<BufferId> buffersOfTensors(const std::vector<TensorIndex>& tensors,
                                       const TensorBuffers& buffers) {
    std::vector<BufferId> found(tensors.size());
    std::ranges::transform(tensors, found.begin(), [&](TensorIndex tensor) { return buffers[tensor]; });
    return found;
}

Step enteringStep(const Routine& routine) {
    Step step{.graph = routine.graph, .type = "ENTER"};
    for (std::int32_t slot = 0; const BufferId input : routine.inputs) {
        if (input.valid()) {
            step.operands.push_back({Port::Output, slot, input, Access::Write});
        }
        ++slot;
    }
    return step;
}

/// Gives each tensor of `targets` the handle that the same position of `sources` has.
void passHandles(const std::map<TensorIndex, std::string>& from, std::span<const TensorIndex> sources,
                 std::map<TensorIndex, std::string>& to, std::span<const TensorIndex> targets) {
    for (std::size_t slot = 0; slot < std::min(sources.size(), targets.size()); ++slot) {
        if (const auto handle = from.find(sources[slot]); handle != from.end()) {
            to.emplace(targets[slot], handle->second);
        }
    }
}

}  // namespace

std::vector<OperatorIndex> fileOrder(std::size_t operators) {
    std::vector<OperatorIndex> order(operators);
    std::iota(order.begin(), order.end(), OperatorIndex(0));
    return order;
}

std::vector<GraphCall> ScheduleBuilder::addForwardPass(const LayoutRules& rules) {
    requireLayoutWithinLimits(*schedule_.model, schedule_.entry);
    std::vector<GraphCall> calls;
    layOut(schedule_.entry, {}, 0, rules, calls);
    const Routine& pass = schedule_.routines[calls.front().routine];
    const auto giveRole = [&](const std::vector<BufferId>& buffers, Role role) {
        for (const BufferId buffer : buffers) {
            if (buffer.valid() && (*this)[buffer].role == Role::Activation) {
                (*this)[buffer].role = role;
            }
        }
    };
    giveRole(pass.inputs, Role::Input);
    giveRole(pass.outputs, Role::Output);
    markCache(calls.front().buffers);
    schedule_.passes.push_back(calls.front().routine);
    return calls;
}

void ScheduleBuilder::markCache(const TensorBuffers& buffers) {
    const Graph& graph = schedule_.model->graphs[schedule_.entry];
    const std::optional<Decoder> decoder = decoderOf(graph);
    for (const CachePart& part : decoder ? decoder->cache : std::vector<CachePart>()) {
        const auto rowsOf = [&](TensorIndex tensor) { return graph.tensors[tensor].shape[part.axis]; };
        const bool isReturnedWhole = part.returned.valid() && rowsOf(part.returned) == decoder->context;
        for (const TensorIndex tensor : {part.tensor, isReturnedWhole ? part.returned : TensorIndex()}) {
            if (tensor.valid() && buffers[tensor].valid()) {
                (*this)[buffers[tensor]].cache =
                    CacheRows{part.layer, part.holdsValues, rowsOf(tensor), !isReturnedWhole};
            }
        }
        if (const BufferId kept = buffers[part.tensor]; !isReturnedWhole && kept.valid()) {
            keepAlive(kept, lastStep());
            (*this)[kept].rule = "It is part of the key-value cache, which the next token needs again.";
        }
    }
}

ScheduleBuilder::Handles ScheduleBuilder::layOut(GraphIndex index, Handles handles, int depth,
                                                 const LayoutRules& rules, std::vector<GraphCall>& calls) {
    const Graph& graph = schedule_.model->graphs[index];
    const std::size_t position = calls.size();
    calls.emplace_back();
    GraphCall call{index, schedule_.routines.add({}),
                   rules.buffers ? rules.buffers(index) : addTensors(index)};
    call.steps.resize(graph.operators.size());
    Routine routine{.graph = index,
                    .steps = {.first = schedule_.steps.nextIndex()},
                    .inputs = buffersOfTensors(graph.inputs, call.buffers),
                    .outputs = buffersOfTensors(graph.outputs, call.buffers)};
    if (depth > 0) {
        addStep(enteringStep(routine));
    }
    // A later pass takes its inputs as its first step begins.
    const StepIndex start = routine.steps.first == StepIndex(0) ? StepIndex(-1) : routine.steps.first;
    for (const BufferId input : routine.inputs) {
        keepAlive(input, start);
    }
    for (const OperatorIndex op : rules.order ? rules.order(index) : fileOrder(graph.operators.size())) {
        const StepIndex step = addStep(forwardStep(index, op, call.buffers));
        bindResource(step, handles);
        layOutChildren(step, handles, depth, rules, calls);
        call.steps[op] = {step, schedule_.steps.nextIndex()};
    }
    routine.steps.past = schedule_.steps.nextIndex();
    for (const BufferId output : routine.outputs) {
        keepAlive(output, lastStep());
    }
    schedule_.routines[call.routine] = std::move(routine);
    calls[position] = std::move(call);
    return handles;
}

void ScheduleBuilder::layOutChildren(StepIndex caller, Handles& handles, int depth, const LayoutRules& rules,
                                     std::vector<GraphCall>& calls) {
    const Model& model = *schedule_.model;
    const Operator& op = model.graphs[schedule_.steps[caller].graph].operators[schedule_.steps[caller].op];
    const bool startsWithCondition = op.code == OpCode::IF && !op.inputs.empty();
    for (const GraphIndex child : op.children()) {
        Handles arguments;
        passHandles(handles, std::span(op.inputs).subspan(startsWithCondition ? 1 : 0), arguments,
                    model.graphs[child].inputs);
        schedule_.steps[caller].children.push_back(schedule_.routines.nextIndex());
        const Handles results = layOut(child, std::move(arguments), depth + 1, rules, calls);
        passHandles(results, model.graphs[child].outputs, handles, op.outputs);
    }
    for (const Operand& operand : schedule_.steps[caller].operands) {
        keepAlive(operand.buffer, lastStep());
    }
}

void ScheduleBuilder::bindResource(StepIndex step, Handles& handles) {
    const GraphIndex index = schedule_.steps[step].graph;
    const Graph& graph = schedule_.model->graphs[index];
    const Operator& op = graph.operators[schedule_.steps[step].op];
    if (op.code == OpCode::VAR_HANDLE && !op.outputs.empty()) {
        const std::string& container = op.options.container;
        handles[op.outputs.front()] = container + (container.empty() ? "" : "/") + op.options.sharedName;
    }
    const bool reads = op.code == OpCode::READ_VARIABLE && !op.inputs.empty() && !op.outputs.empty();
    const bool assigns = op.code == OpCode::ASSIGN_VARIABLE && op.inputs.size() > 1;
    if (!reads && !assigns) {
        return;
    }
    const TensorIndex value = reads ? op.outputs[0] : op.inputs[1];
    if (!value.valid()) {
        return;
    }
    // A handle that comes from the caller names a variable of its own.
    const std::string& name =
        handles
            .try_emplace(op.inputs[0], fmt::format("the variable of t{} in subgraph {}", op.inputs[0], index))
            .first->second;
    if (!resources_.contains(name)) {
        const std::string key = fmt::format("var{}", resources_.size());
        resources_[name] =
            addBuffer({.key = key, .name = name, .role = Role::State, .storage = Storage::Carried});
    }
    Buffer& variable = (*this)[resources_[name]];
    variable.size = std::max(variable.size, graph.tensors[value].size());
    addOperand(step, {Port::Scratch, 0, resources_[name], reads ? Access::Read : Access::Modify});
}

}  // namespace arenascope
