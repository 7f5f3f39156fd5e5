#include "core/planning/cautions.h"

#include <algorithm>

#include "core/planning/lives.h"

namespace arenascope {
namespace {

template <typename Predicate>
std::vector<BufferId> buffersWhere(const Plan& plan, const Predicate& holds) {
    std::vector<BufferId> found;
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        if (holds(id, plan.schedule.buffers[id])) {
            found.push_back(id);
        }
    }
    return found;
}

/// "t3, t7, t9 and 12 more".
std::string someKeys(const Plan& plan, const std::vector<BufferId>& buffers) {
    constexpr std::size_t shown = 3;
    std::string keys;
    for (const BufferId id : std::span(buffers).first(std::min(shown, buffers.size()))) {
        keys += (keys.empty() ? "" : ", ") + plan.schedule.buffers[id].key;
    }
    return buffers.size() > shown ? fmt::format("{} and {} more", keys, buffers.size() - shown) : keys;
}

void noteIdleBytesAtPeak(const Plan& plan, std::vector<Finding>& findings) {
    const auto roots = rootsOf(plan.schedule);
    auto needed = neededUntil(plan.schedule);
    for (const BufferId id : roots.indexes()) {
        needed[roots[id]] = std::max(needed[roots[id]], needed[id]);
    }
    // A buffer that no step uses at all may belong to a list without steps, or to a runtime's own finding.
    auto idle = buffersWhere(plan, [&](BufferId id, const Buffer& buffer) {
        return buffer.arena.valid() && roots[id] == id && buffer.aliveAt(plan.peakStep) &&
               needed[id].valid() && needed[id] < plan.peakStep && buffer.size > 0_B;
    });
    std::ranges::stable_sort(idle, std::greater{},
                             [&](BufferId id) { return plan.schedule.buffers[id].size; });
    Bytes total;
    for (const BufferId id : idle) {
        total += plan.schedule.buffers[id].size;
    }
    if (total <= plan.live[plan.peakStep] / 100) {  // Too little to act on.
        return;
    }
    findings.push_back({Level::Note, "held-for-nobody",
                        fmt::format("At the peak, {} are held for nobody: no later step uses {}.",
                                    exactSize(total), someKeys(plan, idle)),
                        idle, plan.peakStep});
}

}  // namespace

std::vector<Finding> findCautions(const Plan& plan) {
    std::vector<Finding> findings;
    const auto dynamic =
        buffersWhere(plan, [](BufferId, const Buffer& buffer) { return buffer.storage == Storage::Dynamic; });
    if (!dynamic.empty()) {
        findings.push_back({Level::Warning, "unknown-size",
                            fmt::format("Only a run can tell the size of {}. Those bytes come on top of the "
                                        "required bytes.",
                                        someKeys(plan, dynamic)),
                            dynamic});
    }
    const auto misaligned = buffersWhere(plan, [&](BufferId id, const Buffer& buffer) {
        return buffer.arena.valid() && !buffer.aliasOf.valid() &&
               plan.offsets[id].value % buffer.alignment.value != 0;
    });
    if (!misaligned.empty()) {
        findings.push_back(
            {Level::Warning, "misaligned",
             fmt::format("The offset of {} is not a multiple of {}; kernels may fault there.",
                         someKeys(plan, misaligned), plan.schedule.buffers[misaligned[0]].alignment),
             misaligned});
    }
    noteIdleBytesAtPeak(plan, findings);
    return findings;
}

}  // namespace arenascope
