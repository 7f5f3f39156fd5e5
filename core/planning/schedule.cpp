#include "core/planning/schedule.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/planning/checking/lifetimes.h"

namespace arenascope {

BufferId Step::bufferAt(Port port, std::int32_t slot) const {
    const auto found = std::ranges::find_if(
        operands, [&](const Operand& operand) { return operand.port == port && operand.slot == slot; });
    return found == operands.end() ? BufferId() : found->buffer;
}

bool Step::runsForward() const {
    return op.valid() && (phase == Phase::Forward || phase == Phase::Recompute);
}

BufferId Schedule::rootOf(BufferId buffer) const {
    while (buffers[buffer].aliasOf().valid()) {
        buffer = buffers[buffer].aliasOf();
    }
    return buffer;
}

const Tensor* Schedule::tensorOf(BufferId buffer) const {
    const Buffer& holder = buffers[buffer];
    return model && holder.tensor.valid() ? &model->graphs[holder.graph].tensors[holder.tensor] : nullptr;
}

const Operator* Schedule::operatorOf(const Step& step) const {
    return model && step.op.valid() ? &model->graphs[step.graph].operators[step.op] : nullptr;
}

bool Schedule::isTrainedBy(const Step& step, const Operand& operand) const {
    return step.phase == Phase::Update
               ? operand.port == Port::Output
               : operand.port == Port::InputGradient && buffers[operand.buffer].role == Role::Weight;
}

std::string Schedule::stepLabel(StepIndex index) const {
    const Step& step = steps[index];
    switch (step.phase) {
        case Phase::Loss: return "the loss";
        case Phase::Backward: return "the backward of " + (step.op.valid() ? step.type : "the loss");
        case Phase::Update: return "the weight update";
        case Phase::Accumulate: return "the sum of gradients";
        case Phase::Recompute: return "the recomputation of " + step.type;
        case Phase::Forward: break;
    }
    return step.op.valid() || step.graph == entry ? step.type
                                                  : fmt::format("the entry into subgraph {}", step.graph);
}

std::vector<Event<BufferId>> eventsFromLifetimes(const Schedule& schedule, ArenaIndex arena) {
    const auto lifetimes = lifetimesOfRoots(schedule, rootsOf(schedule));
    std::vector<Event<BufferId>> events;
    for (const BufferId id : schedule.buffers.indexes()) {
        if (schedule.buffers[id].arena == arena && !schedule.buffers[id].aliasOf().valid()) {
            events.push_back({Event<BufferId>::Claim, id});
            events.push_back({Event<BufferId>::Release, id});
        }
    }
    std::ranges::sort(events, {}, [&](const Event<BufferId>& event) {
        const Lifetime& lifetime = lifetimes[event.id];
        return std::tuple(event.kind == Event<BufferId>::Claim ? lifetime.first : lifetime.last, event.kind,
                          event.id);
    });
    return events;
}

IndexedVector<BufferId, std::vector<StepIndex>> usesOfBuffers(const Schedule& schedule) {
    IndexedVector<BufferId, std::vector<StepIndex>> uses(schedule.buffers.size());
    for (const StepIndex step : schedule.steps.indexes()) {
        for (const Operand& operand : schedule.steps[step].operands) {
            if (uses[operand.buffer].empty() || uses[operand.buffer].back() != step) {
                uses[operand.buffer].push_back(step);
            }
        }
    }
    return uses;
}

}  // namespace arenascope
