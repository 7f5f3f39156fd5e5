#include "core/planning/checking/cautions.h"

#include <algorithm>

#include "core/planning/buffer_lists.h"

namespace arenascope {
namespace {

void noteIdleBytesAtPeak(const Plan& plan, const Lifetimes& lifetimes, std::vector<Finding>& findings) {
    // A buffer that no step uses at all may belong to a list without steps, or to a runtime's own finding.
    auto idle = buffersWhere(plan.schedule, [&](BufferId id, const Buffer& buffer) {
        const StepIndex needed = lifetimes.rootNeededUntil[id];
        return buffer.arena.valid() && lifetimes.roots[id] == id && buffer.aliveAt(plan.peakStep) &&
               needed.valid() && needed < plan.peakStep && buffer.size > 0_B;
    });
    std::ranges::stable_sort(idle, std::greater{},
                             [&](BufferId id) { return plan.schedule.buffers[id].size; });
    const Bytes total = sizeOfAll(plan.schedule, idle);
    if (total <= plan.live[plan.peakStep] / 100) {  // Too little to act on.
        return;
    }
    findings.push_back({Level::Note, FindingKind::HeldForNobody,
                        fmt::format("At the peak, {} are still allocated, although no later step uses {}.",
                                    exactSize(total), keysText(plan.schedule, plan.labels(), idle)),
                        idle, plan.peakStep});
}

}  // namespace

std::vector<Finding> findCautions(const Plan& plan, const Lifetimes& lifetimes) {
    std::vector<Finding> findings;
    const auto dynamic = buffersWhere(
        plan.schedule, [](BufferId, const Buffer& buffer) { return buffer.storage == Storage::Dynamic; });
    if (!dynamic.empty()) {
        findings.push_back({Level::Warning, FindingKind::UnknownSize,
                            fmt::format("Only a run can tell the size of {}. Those bytes come on top of the "
                                        "required bytes.",
                                        keysText(plan.schedule, plan.labels(), dynamic)),
                            dynamic});
    }
    const auto misaligned = buffersWhere(plan.schedule, [&](BufferId id, const Buffer& buffer) {
        return buffer.arena.valid() && !buffer.aliasOf().valid() &&
               plan.offsets[id].value % buffer.alignment.value != 0;
    });
    if (!misaligned.empty()) {
        findings.push_back({Level::Warning, FindingKind::Misaligned,
                            fmt::format("The offset of {} is not a multiple of {}; kernels may fault there.",
                                        keysText(plan.schedule, plan.labels(), misaligned),
                                        plan.schedule.buffers[misaligned[0]].alignment),
                            misaligned});
    }
    if (const WhatIfOptions& changes = plan.schedule.options.whatIf; changes.any()) {
        findings.push_back(
            {Level::Warning, FindingKind::WhatIf,
             fmt::format("This is a what-if plan: it is not of the file, but of the same network with {}. To "
                         "get such a model, {} the network again.",
                         whatIfText(changes), changes.needsTraining() ? "train and convert" : "convert")});
    }
    noteIdleBytesAtPeak(plan, lifetimes, findings);
    return findings;
}

bool holdsUnder(const Finding& finding, std::optional<Planner> planner) {
    switch (finding.kind) {
        case FindingKind::TwoOrders: return planner != Planner::Bump;  // Bump reuses no bytes.
        case FindingKind::EmptyClaim: return planner == Planner::FirstFit;
        default: return true;
    }
}

}  // namespace arenascope
