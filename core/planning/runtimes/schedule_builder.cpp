#include "core/planning/runtimes/schedule_builder.h"

#include <algorithm>
#include <set>

#include "core/base/limits.h"
#include "core/ir/operator_rules.h"
#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/open_sizes.h"

namespace arenascope {
namespace {

std::int32_t nextScratchSlot(const Step& step) {
    return static_cast<std::int32_t>(std::ranges::count(step.operands, Port::Scratch, &Operand::port));
}

}  // namespace

ScheduleBuilder::ScheduleBuilder(ModelPtr model, const PlanOptions& options) : userScratch_(*model, options) {
    schedule_.entry = entryGraph(*model, options.shapes.signature);
    schedule_.model = std::move(model);
    schedule_.options = options;
}

BufferId ScheduleBuilder::addBuffer(Buffer buffer) {
    used_.push_back(false);
    return schedule_.buffers.add(std::move(buffer));
}

BufferId ScheduleBuilder::addTensor(GraphIndex graph, TensorIndex index) {
    const Tensor& tensor = schedule_.model->graphs[graph].tensors[index];
    Buffer buffer{.key = fmt::format("t{}", index),
                  .name = tensor.name,
                  .size = tensor.size(),
                  .graph = graph,
                  .tensor = index};
    if (tensor.variable) {
        const auto [entry, added] = variables_.try_emplace({graph, index}, schedule_.buffers.nextIndex());
        if (!added) {
            return entry->second;
        }
        buffer.role = Role::State;
        buffer.storage = Storage::Carried;
    } else if (tensor.isConstant()) {
        buffer.role = Role::Weight;
        buffer.storage = Storage::Constant;
    } else if (tensor.dynamic) {
        buffer.storage = Storage::Dynamic;
    }
    return addBuffer(std::move(buffer));
}

TensorBuffers ScheduleBuilder::addTensors(GraphIndex index) {
    const Graph& graph = schedule_.model->graphs[index];
    IndexedVector<TensorIndex, bool> named(graph.tensors.size());
    const auto mark = [&](const std::vector<TensorIndex>& tensors) {
        for (const TensorIndex tensor : tensors) {
            if (tensor.valid()) {
                named[tensor] = true;
            }
        }
    };
    mark(graph.inputs);
    mark(graph.outputs);
    for (const Operator& op : graph.operators) {
        mark(op.inputs);
        mark(op.outputs);
    }
    TensorBuffers buffers(graph.tensors.size());
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        if (named[tensor] && (graph.tensors[tensor].variable || !graph.tensors[tensor].isConstant())) {
            buffers[tensor] = addTensor(index, tensor);
        }
    }
    return buffers;
}

void ScheduleBuilder::keepAlive(BufferId id, StepIndex step) {
    if (!id.valid()) {
        return;
    }
    Buffer& buffer = schedule_.buffers[id];
    used_.resize(schedule_.buffers.size());
    buffer.first = used_[id] ? std::min(buffer.first, step) : step;
    buffer.last = used_[id] ? std::max(buffer.last, step) : step;
    used_[id] = true;
}

StepIndex ScheduleBuilder::addStep(Step step) {
    if (std::ssize(schedule_.steps) >= limits::steps) {
        throw RuledOut(sentence("{}: a run has more steps than the limit of {}", schedule_.model->name,
                                groupedDigits(limits::steps)));
    }
    for (const Operand& operand : step.operands) {
        keepAlive(operand.buffer, schedule_.steps.nextIndex());
    }
    return schedule_.steps.add(std::move(step));
}

void ScheduleBuilder::addOperand(StepIndex step, Operand operand) {
    schedule_.steps[step].operands.push_back(operand);
    keepAlive(operand.buffer, step);
}

Step ScheduleBuilder::forwardStep(GraphIndex graph, OperatorIndex index, const TensorBuffers& buffers) const {
    const auto& tensors = schedule_.model->graphs[graph].tensors;
    const Operator& op = schedule_.model->graphs[graph].operators[index];
    Step step{.graph = graph, .op = index, .type = op.typeName()};
    step.operands.reserve(op.inputs.size() + op.outputs.size());
    for (std::int32_t slot = 0; const TensorIndex input : op.inputs) {
        if (input.valid() && buffers[input].valid()) {
            const bool changes =
                tensors[input].variable || changesInput(op.code, static_cast<std::size_t>(slot));
            step.operands.push_back(
                {Port::Input, slot, buffers[input], changes ? Access::Modify : Access::Read});
        }
        ++slot;
    }
    for (std::int32_t slot = 0; const TensorIndex output : op.outputs) {
        if (output.valid() && buffers[output].valid()) {
            step.operands.push_back({Port::Output, slot, buffers[output], Access::Write});
        }
        ++slot;
    }
    return step;
}

BufferId ScheduleBuilder::addScratch(StepIndex index, Bytes size, std::string name) {
    const Step& step = schedule_.steps[index];
    const BufferId buffer = addBuffer({.key = fmt::format("op{}.s{}", step.op, nextScratchSlot(step)),
                                       .name = std::move(name),
                                       .role = Role::Scratch,
                                       .size = size,
                                       .graph = step.graph});
    useAsScratch(index, buffer);
    return buffer;
}

void ScheduleBuilder::useAsScratch(StepIndex step, BufferId buffer) {
    addOperand(step, {Port::Scratch, nextScratchSlot(schedule_.steps[step]), buffer, Access::Write});
}

std::optional<Bytes> ScheduleBuilder::userScratch(GraphIndex graph, OperatorIndex op) const {
    const std::optional<Bytes> given = userScratch_.givenFor(graph, op);
    return given == 0_B ? std::nullopt : given;
}

void ScheduleBuilder::countOutside(Storage storage, std::string name, std::string why) {
    OutsidePart part{.name = std::move(name), .why = std::move(why)};
    OutsidePart cache{.name = "key-value-cache",
                      .why = "The keys and the values of the tokens so far, which the application keeps."};
    for (const BufferId id : schedule_.buffers.indexes()) {
        const Buffer& buffer = schedule_.buffers[id];
        if (buffer.storage != storage || buffer.arena.valid() || buffer.aliasOf().valid()) {
            continue;
        }
        (buffer.cache ? cache : part).bytes += buffer.size;
        if (buffer.cache) {
            cache.entries.push_back(
                {labelOf(buffer), buffer.size, fmt::format("layer {}", buffer.cache->layer)});
            cache.buffers.push_back(id);
        } else {
            part.entries.push_back({labelOf(buffer), buffer.size});
        }
    }
    std::ranges::stable_sort(cache.buffers, {}, [&](BufferId id) {
        return std::pair(schedule_.buffers[id].cache->layer, schedule_.buffers[id].cache->holdsValues);
    });
    for (OutsidePart* counted : {&cache, &part}) {
        if (counted->bytes > 0_B) {
            schedule_.outside.push_back(std::move(*counted));
        }
    }
}

Schedule ScheduleBuilder::finish() && {
    for (Buffer& buffer : schedule_.buffers) {
        if (buffer.storage == Storage::Carried || buffer.storage == Storage::Constant) {
            buffer.first = StepIndex(-1);
            buffer.last = lastStep();
        }
    }
    for (Arena& arena : schedule_.arenas) {
        arena.plansOverlaps = schedule_.options.runtime.overlap;
        if (!arena.mallocResult) {
            arena.blockHeader = schedule_.options.runtime.heapHeader.value_or(arena.blockHeader);
        }
    }
    reportOpenSizes(schedule_);
    return std::move(schedule_);
}

std::string labelOf(const Buffer& buffer) {
    return buffer.name.empty() ? buffer.key : buffer.key + " " + buffer.name;
}

std::vector<TensorIndex> distinctOperands(const std::vector<TensorIndex>& operands) {
    std::vector<TensorIndex> distinct;
    std::set<TensorIndex> seen;
    for (const TensorIndex operand : operands) {
        if (operand.valid() && seen.insert(operand).second) {
            distinct.push_back(operand);
        }
    }
    return distinct;
}

std::vector<BufferId> distinctBuffers(const std::vector<TensorIndex>& tensors, const TensorBuffers& buffers) {
    std::vector<BufferId> found;
    for (const TensorIndex tensor : distinctOperands(tensors)) {
        if (buffers[tensor].valid()) {
            found.push_back(buffers[tensor]);
        }
    }
    return found;
}

}  // namespace arenascope
