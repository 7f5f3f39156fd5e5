#include "core/rewrite/place/offline_placement.h"

#include <set>

#include "core/planning/checking/sharing.h"
#include "core/planning/placement.h"

namespace arenascope {
namespace {

/// The runtime puts each scratch buffer in the lowest gap that it fits, which need not be the gap meant for
/// it. So all the scratch of a step is planned as one buffer, whose gap is enough in any order.
void joinScratch(Schedule& schedule) {
    for (const Step& step : schedule.steps) {
        BufferId joined;
        for (const Operand& operand : step.operands) {
            Buffer& buffer = schedule.buffers[operand.buffer];
            if (buffer.role != Role::Scratch || operand.buffer == joined) {
                continue;
            }
            if (joined.valid()) {
                schedule.buffers[joined].size += std::exchange(buffer.size, 0_B);
            } else {
                joined = operand.buffer;
            }
        }
    }
}

/// The runtime believes that an input is dead after its last reader, and may put scratch on it. So inputs
/// that must be kept go above everything else, where no scratch will be put.
IndexedVector<BufferId, Bytes> offlineOffsets(Schedule& schedule, const OfflineRules& rules,
                                              const std::stop_token& stop) {
    const ArenaIndex head(0);
    std::set<BufferId> kept;
    if (rules.keepInput) {
        const std::vector<BufferId>& inputs = schedule.routines[schedule.passes.front()].inputs;
        kept.insert(inputs.begin(), inputs.end());
        kept.erase(BufferId{});
    }
    std::erase_if(schedule.arenas[head].events,
                  [&](const Event<BufferId>& event) { return kept.contains(event.id); });
    joinScratch(schedule);
    markShares(schedule, Lifetimes(schedule));
    schedule.arenas[head].tiesLoopValues = true;
    schedule.arenas[head].plansOverlaps = rules.overlap;

    const auto [problem, buffers] = problemOf(schedule, head);
    const Placement placement = place(Planner::Optimal, problem, {}, stop);
    IndexedVector<BufferId, Bytes> offsets(schedule.buffers.size());
    Bytes top;
    for (const ItemIndex item : buffers.indexes()) {
        offsets[buffers[item]] = placement.offsets[item];
        top = std::max(top, placement.offsets[item] + problem.items[item].size);
    }
    for (const BufferId input : kept) {
        offsets[input] = alignUp(top, schedule.buffers[input].alignment);
        top = offsets[input] + schedule.buffers[input].size;
    }
    return offsets;
}

}  // namespace

void addOfflinePlan(ModelEdit& edit, Schedule schedule, const OfflineRules& rules,
                    const std::stop_token& stop) {
    const IndexedVector<BufferId, Bytes> offsets = offlineOffsets(schedule, rules, stop);
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const Buffer& buffer = schedule.buffers[id]; buffer.arena.valid() && buffer.tensor.valid()) {
            edit.select(buffer.graph);
            edit.setOffset(buffer.tensor, offsets[id]);
        }
    }
}

}  // namespace arenascope
