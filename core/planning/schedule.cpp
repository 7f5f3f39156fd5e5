#include "core/planning/schedule.h"

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/planning/lives.h"

namespace arenascope {
namespace {

/// The distance that an output must keep from every input of the step that lies in `root`'s bytes.
std::optional<Bytes> distanceFromRoot(const Schedule& schedule, const Step& step, const Operands& operands,
                                      BufferId root) {
    Bytes distance;
    for (const Operand& operand : step.operands) {
        if (operand.port == Port::Input && schedule.rootOf(operand.buffer) == root) {
            const std::optional<Bytes> needed = safeDistance(operands, operand.slot);
            if (!needed) {
                return std::nullopt;
            }
            distance = std::max(distance, *needed);
        }
    }
    return distance;
}

}  // namespace

BufferId Step::bufferAt(Port port, std::int32_t slot) const {
    const auto found = std::ranges::find_if(
        operands, [&](const Operand& operand) { return operand.port == port && operand.slot == slot; });
    return found == operands.end() ? BufferId() : found->buffer;
}

bool Step::runsForward() const {
    return op.valid() && (phase == Phase::Forward || phase == Phase::Recompute);
}

BufferId Schedule::rootOf(BufferId buffer) const {
    while (buffers[buffer].aliasOf.valid()) {
        buffer = buffers[buffer].aliasOf;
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
    const auto lives = livesOfRoots(schedule, rootsOf(schedule));
    std::vector<Event<BufferId>> events;
    for (const BufferId id : schedule.buffers.indexes()) {
        if (schedule.buffers[id].arena == arena && !schedule.buffers[id].aliasOf.valid()) {
            events.push_back({Event<BufferId>::Claim, id});
            events.push_back({Event<BufferId>::Release, id});
        }
    }
    std::ranges::sort(events, {}, [&](const Event<BufferId>& event) {
        const Life& life = lives[event.id];
        return std::tuple(event.kind == Event<BufferId>::Claim ? life.first : life.last, event.kind,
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

void markSafeOverlaps(Schedule& schedule) {
    if (!schedule.model) {
        return;
    }
    const auto roots = rootsOf(schedule);
    const auto lives = livesOfRoots(schedule, roots);
    const auto needed = neededUntil(schedule);
    IndexedVector<BufferId, StepIndex> rootNeeded(schedule.buffers.size());
    for (const BufferId id : schedule.buffers.indexes()) {
        schedule.buffers[id].safeOverlaps.clear();
        rootNeeded[roots[id]] = std::max(rootNeeded[roots[id]], needed[id]);
    }
    for (const StepIndex at : schedule.steps.indexes()) {
        const Step& step = schedule.steps[at];
        const BufferId made = step.runsForward() ? step.bufferAt(Port::Output) : BufferId();
        if (!made.valid() || roots[made] != made || lives[made].first != at ||
            !schedule.buffers[made].arena.valid()) {
            continue;
        }
        Buffer& output = schedule.buffers[made];
        const Operands operands = operandsOf(schedule.model->graphs[step.graph], *schedule.operatorOf(step));
        for (const Operand& operand : step.operands) {
            const BufferId root = roots[operand.buffer];
            const bool dies = operand.port == Port::Input && lives[root].last == at && rootNeeded[root] == at;
            if (dies && schedule.buffers[root].arena == output.arena) {
                if (const auto distance = distanceFromRoot(schedule, step, operands, root)) {
                    output.safeOverlaps.push_back({operand.buffer, *distance});
                }
            }
        }
    }
}

}  // namespace arenascope
