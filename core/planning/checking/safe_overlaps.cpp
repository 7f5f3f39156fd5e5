#include "core/planning/checking/safe_overlaps.h"

#include <algorithm>

#include "core/planning/checking/kernel_overlaps.h"

namespace arenascope {
namespace {

/// How far below an input the step's output must start; nothing if they may not share bytes.
using DistanceRule = std::function<std::optional<Bytes>(const Operand&)>;

DistanceRule distanceRuleOf(const Schedule& schedule, const Step& step, const Buffer& output) {
    if (const Operator* op = schedule.operatorOf(step)) {
        return [operands = operandsOf(schedule.model->graphs[step.graph], *op),
                distance = overlapRulesOf(schedule.options.device.resolved()).distance](
                   const Operand& input) { return distance(operands, input.slot); };
    }
    std::map<BufferId, std::optional<Bytes>> saved;
    for (const Share& share : output.shares) {
        if (share.kind == Share::Overlap) {
            saved[share.other] = share.distance;
        }
    }
    return [saved = std::move(saved)](const Operand& input) mutable { return saved[input.buffer]; };
}

std::vector<Share> safeOverlapsOf(const Schedule& schedule, const Lifetimes& lifetimes, BufferId made) {
    const Buffer& output = schedule.buffers[made];
    const StepIndex at = lifetimes.ofRoots[made].first;
    if (lifetimes.roots[made] != made || !output.arena.valid() || !schedule.steps.has(at)) {
        return {};
    }
    const Step& step = schedule.steps[at];
    if (!step.runsForward() || step.rows || step.bufferAt(Port::Output) != made) {
        return {};
    }
    std::vector<Operand> dying = step.operands;
    std::erase_if(dying, [&](const Operand& operand) {
        const BufferId root = lifetimes.roots[operand.buffer];
        return operand.port != Port::Input || root == made || lifetimes.ofRoots[root].last != at ||
               lifetimes.rootNeededUntil[root] != at || schedule.buffers[root].arena != output.arena;
    });
    if (dying.empty()) {
        return {};
    }

    // The output must keep its distance from every input that lies in the same bytes.
    const DistanceRule distanceFrom = distanceRuleOf(schedule, step, output);
    std::map<BufferId, std::optional<Bytes>> fromRoots;
    for (const Operand& input : dying) {
        std::optional<Bytes>& kept = fromRoots.try_emplace(lifetimes.roots[input.buffer], 0_B).first->second;
        const std::optional<Bytes> needed = distanceFrom(input);
        kept = kept && needed ? std::max(kept, needed) : std::nullopt;
    }
    std::vector<Share> overlaps;
    for (const Operand& input : dying) {
        if (const std::optional<Bytes> distance = fromRoots[lifetimes.roots[input.buffer]]) {
            overlaps.push_back({Share::Overlap, input.buffer, *distance});
        }
    }
    return overlaps;
}

}  // namespace

void markSafeOverlaps(Schedule& schedule, const Lifetimes& lifetimes) {
    for (const BufferId id : schedule.buffers.indexes()) {
        const std::vector<Share> overlaps = safeOverlapsOf(schedule, lifetimes, id);
        schedule.buffers[id].dropShares(Share::Overlap);
        std::ranges::copy(overlaps, std::back_inserter(schedule.buffers[id].shares));
    }
}

}  // namespace arenascope
