#include "core/planning/analysis/explain.h"

#include <algorithm>
#include <set>

#include "core/planning/analysis/window_story.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/checking/covered_bytes.h"
#include "core/planning/checking/lifetimes.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {
namespace {

std::string useInWords(const Plan& plan, StepIndex step) {
    return fmt::format("{} in step {}", plan.schedule.stepLabel(step), step);
}

bool isReadIn(const Plan& plan, BufferId id, StepIndex step) {
    return std::ranges::any_of(plan.schedule.steps[step].operands, [&](const Operand& operand) {
        return operand.buffer == id && operand.reads();
    });
}

bool isHandedBack(const Plan& plan, const Buffer& buffer) {
    const PlanOptions& options = plan.schedule.options;
    return (buffer.role == Role::Output && !plan.schedule.training) ||
           (buffer.role == Role::Input && options.runtime.keepInput);
}

std::string startOfLifetime(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::vector<StepIndex>& uses = plan.uses[id];
    if (buffer.storage == Storage::Constant) {
        return "It lies in the model's own bytes.";
    }
    if (buffer.storage == Storage::Carried) {
        return "It keeps its value from one run to the next.";
    }
    if (!uses.empty() && !isReadIn(plan, id, uses.front())) {
        const std::string host =
            buffer.aliasOf().valid()
                ? ", in the bytes of " + labelAndKey(plan.schedule, plan.labels(), buffer.aliasOf())
                : "";
        const std::vector<BufferId> viewed = liesOn(plan, id, Share::View);
        const std::string view = viewed.empty()
                                     ? ""
                                     : fmt::format(" It is a view: the bytes of {} stay where they are.",
                                                   keysText(plan.schedule, plan.labels(), viewed));
        return fmt::format("Written by {}{}.{}", useInWords(plan, uses.front()), host, view);
    }
    if (buffer.role == Role::Input || buffer.role == Role::Target) {
        return "The caller fills it.";
    }
    return buffer.last.valid() ? fmt::format("Alive from step {} to step {}.",
                                             std::max(buffer.first, StepIndex(0)), buffer.last)
                               : "It is alive in no step.";
}

/// Invalid for a wait of a step or two, which needs no explaining.
StepIndex endOfLongestWait(const Plan& plan, BufferId id) {
    std::int32_t longest = 2;
    StepIndex end;
    StepIndex before = plan.schedule.buffers[id].first;
    for (const StepIndex use : plan.uses[id]) {
        if (const std::int32_t idle = use.value - before.value - 1;
            idle > longest && isReadIn(plan, id, use)) {
            longest = idle;
            end = use;
        }
        before = use;
    }
    return end;
}

std::string endOfLifetime(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::vector<StepIndex>& uses = plan.uses[id];
    const StepIndex awaited = buffer.storage == Storage::Transient ? endOfLongestWait(plan, id) : StepIndex();
    std::string text = awaited.valid() && awaited != uses.back()
                           ? fmt::format(" It waits for {}.", useInWords(plan, awaited))
                           : "";
    if (!uses.empty() && isReadIn(plan, id, uses.back())) {
        text += fmt::format(" Last read by {}.", useInWords(plan, uses.back()));
    }
    return text;
}

std::string afterLastUse(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::vector<StepIndex>& uses = plan.uses[id];
    if (isHandedBack(plan, buffer)) {
        return " It is kept to the end for the caller.";
    }
    const bool lingers = !uses.empty() && buffer.arena.valid() && buffer.storage == Storage::Transient &&
                         !buffer.cache && buffer.last > endOfCall(plan.schedule, uses.back());
    return lingers ? fmt::format(" It is released only after step {}.", buffer.last) : "";
}

std::string purposeOf(const Plan& plan, BufferId id, StepIndex step) {
    if (plan.schedule.buffers[id].cache) {
        return "key-value cache";
    }
    const std::vector<StepIndex>& uses = plan.uses[id];
    switch (plan.schedule.buffers[id].role) {
        case Role::Activation:
            if (uses.empty() || plan.schedule.buffers[id].window || std::ranges::binary_search(uses, step)) {
                return "activations";
            }
            if (uses.back() < step) {
                return "activations past their last use";
            }
            return plan.schedule.steps[uses.back()].phase == Phase::Forward
                       ? "activations waiting for a later step"
                       : "activations kept for backward";
        case Role::Scratch:
            return uses.size() > 1 && plan.schedule.steps[uses.front()].runsForward() &&
                           plan.schedule.steps[uses.back()].phase == Phase::Backward
                       ? "masks and positions kept for backward"
                       : "scratch";
        case Role::Weight: return "weights";
        case Role::Gradient: return "weight gradients";
        case Role::OptimizerState: return "optimizer state";
        case Role::Bookkeeping: return "the runtime's own records";
        default: return std::string(nameOf(plan.schedule.buffers[id].role));
    }
}

}  // namespace

Sentence whyAlive(const Plan& plan, BufferId buffer) {
    if (plan.schedule.buffers[buffer].window && plan.schedule.buffers[buffer].tensor.valid()) {
        return whyTheseRows(plan, buffer);
    }
    const Sentence& rule = plan.schedule.buffers[buffer].rule;
    return sentence("{}{}{}{}{}", startOfLifetime(plan, buffer), endOfLifetime(plan, buffer),
                    afterLastUse(plan, buffer), rule.empty() ? "" : " ", rule);
}

Sentence whyAliveBesidesUses(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    if (buffer.window) {
        return whyTheseRows(plan, id);
    }
    const std::vector<StepIndex>& uses = plan.uses[id];
    const bool startsPlainly = buffer.storage == Storage::Transient && !uses.empty() &&
                               !isReadIn(plan, id, uses.front()) && buffer.shares.empty();
    return sentence("{}{}{}{}", startsPlainly ? "" : startOfLifetime(plan, id), afterLastUse(plan, id),
                    buffer.rule.empty() ? "" : " ", buffer.rule);
}

std::string heldFor(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::vector<StepIndex>& uses = plan.uses[id];
    if (buffer.storage == Storage::Carried || (buffer.cache && buffer.cache->staysPut)) {
        return "the next run";
    }
    if (isHandedBack(plan, buffer)) {
        return "the caller";
    }
    if (buffer.role == Role::Bookkeeping) {
        return "the runtime";
    }
    if (const StepIndex reader = buffer.window && buffer.tensor.valid() ? lastNeedOf(plan, id) : StepIndex();
        reader.valid()) {
        return plan.labels().ofStep(plan.schedule.steps[reader]);
    }
    if (uses.empty()) {
        return plan.schedule.routines.empty() ? "" : "nobody";
    }
    const bool serves =
        isReadIn(plan, id, uses.back()) || buffer.role == Role::Scratch || buffer.role == Role::Loss;
    return serves ? plan.labels().ofStep(plan.schedule.steps[uses.back()]) : "nobody";
}

std::vector<PeakShare> whatFills(const Plan& plan, StepIndex step) {
    const auto& buffers = plan.schedule.buffers;
    const auto roots = rootsOf(plan.schedule);
    // Of the buffers in one root's bytes, the one that lives longest says what they are for.
    std::map<BufferId, BufferId> holders;
    for (const BufferId id : buffers.indexes()) {
        if (buffers[id].arena.valid() ? buffers[id].aliveAt(step) : buffers[id].cache.has_value()) {
            BufferId& holder = holders.emplace(roots[id], id).first->second;
            holder = buffers[id].last > buffers[holder].last ? id : holder;
        }
    }
    const std::map<BufferId, Bytes> ownBytes = bytesCountedOnce(plan, step);
    std::map<std::string, PeakShare> byLabel;
    for (const auto& [root, id] : holders) {
        const std::string label = purposeOf(plan, id, step);
        PeakShare& share = byLabel.emplace(label, PeakShare{label, buffers[id].role}).first->second;
        share.buffers.push_back(id);
        if (const auto own = ownBytes.find(id); own != ownBytes.end()) {
            share.bytes += own->second;
            continue;
        }
        share.bytes += buffers[root].size;
        if (const BufferId input = plan.overlaps[id]; input.valid() && buffers[id].first == step) {
            share.bytes -=
                std::min(plan.offsets[id] + buffers[id].size - plan.offsets[input], buffers[input].size);
        }
    }
    std::vector<PeakShare> shares;
    for (auto& [label, share] : byLabel) {
        std::ranges::stable_sort(share.buffers, std::greater{},
                                 [&](BufferId id) { return buffers[id].size; });
        shares.push_back(std::move(share));
    }
    std::ranges::stable_sort(shares, std::greater{}, &PeakShare::bytes);
    return shares;
}

WhyHere whyHere(const Plan& plan, BufferId buffer) {
    const auto& buffers = plan.schedule.buffers;
    const auto roots = rootsOf(plan.schedule);
    const auto lifetimes = lifetimesOfRoots(plan.schedule, roots);
    const BufferId root = roots[buffer];
    if (!buffers[root].arena.valid()) {
        return {};
    }
    const bool hasHeaders = plan.schedule.options.runtime.planner.value_or(Planner::Heap) == Planner::Heap;
    const Bytes header = hasHeaders ? plan.schedule.arenas[buffers[root].arena].blockHeader : 0_B;
    std::set<std::pair<Bytes, BufferId>> neighbours;
    for (const BufferId id : buffers.indexes()) {
        const bool meets =
            lifetimes[id].first <= lifetimes[root].last && lifetimes[root].first <= lifetimes[id].last;
        if (roots[id] == id && id != root && buffers[id].arena == buffers[root].arena && meets &&
            header + buffers[id].size > 0_B) {
            neighbours.emplace(plan.offsets[id], id);
        }
    }
    WhyHere why;
    Bytes candidate = alignUp(header, buffers[root].alignment);
    for (const auto& [offset, neighbour] : neighbours) {
        if (candidate >= plan.offsets[root] || candidate + buffers[root].size + header <= offset) {
            break;
        }
        if (const Bytes end = offset + buffers[neighbour].size + header; end > candidate) {
            why.rejected.push_back({candidate, neighbour});
            candidate = alignUp(end, buffers[root].alignment);
        }
    }
    if (candidate < plan.offsets[root]) {
        why.freeBelow = candidate;
    }
    return why;
}

}  // namespace arenascope
