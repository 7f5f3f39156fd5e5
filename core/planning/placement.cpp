#include "core/planning/placement.h"

#include <algorithm>

namespace arenascope {

ArenaProblem problemOf(const Schedule& schedule, ArenaIndex index) {
    const Arena& arena = schedule.arenas[index];
    ArenaProblem result{.problem = {.blockHeader = arena.blockHeader}};
    for (const Event<BufferId>& event : arena.events) {
        if (event.kind == Event<BufferId>::Claim) {
            result.buffers.add(event.id);
        }
    }
    std::ranges::sort(result.buffers);
    const auto itemOf = [&](BufferId buffer) {
        const auto found = std::ranges::lower_bound(result.buffers, buffer);
        return found != result.buffers.end() && *found == buffer ? ItemIndex(found - result.buffers.begin())
                                                                 : ItemIndex();
    };
    for (const BufferId id : result.buffers) {
        const Buffer& buffer = schedule.buffers[id];
        Item item{buffer.size, buffer.alignment, buffer.pinned, {}};
        for (const SafeOverlap& safe : buffer.safeOverlaps) {
            if (const ItemIndex input =
                    arena.plansOverlaps ? itemOf(schedule.rootOf(safe.input)) : ItemIndex();
                input.valid()) {
                item.overlaps.push_back({input, safe.distance});
            }
        }
        result.problem.items.add(std::move(item));
    }
    for (const Event<BufferId>& event : arena.events) {
        const bool claim = event.kind == Event<BufferId>::Claim;
        result.problem.events.push_back(
            {claim ? Event<ItemIndex>::Claim : Event<ItemIndex>::Release, itemOf(event.id)});
    }
    return result;
}

PlanPtr placeSchedule(Schedule schedule, const std::stop_token& stop) {
    if (std::ranges::any_of(schedule.arenas, &Arena::plansOverlaps)) {
        markSafeOverlaps(schedule);
    }
    Offsets offsets;
    offsets.ofBuffers.resize(schedule.buffers.size());
    IndexedVector<ArenaIndex, Bytes> tops(schedule.arenas.size());
    for (const ArenaIndex arena : schedule.arenas.indexes()) {
        const auto [problem, buffers] = problemOf(schedule, arena);
        const Placement placement =
            place(schedule.options.planner.value_or(Planner::Optimal), problem, {}, stop);
        offsets.provedBounds.add(placement.provedBound);
        for (const ItemIndex item : buffers.indexes()) {
            offsets.ofBuffers[buffers[item]] = placement.offsets[item];
            tops[arena] = std::max(tops[arena], placement.offsets[item] + problem.items[item].size);
        }
    }
    for (const Arena& arena : schedule.arenas) {
        if (arena.mirror) {
            for (const auto& [buffer, model, copy] : arena.mirror->images) {
                offsets.ofBuffers[buffer] = offsets.ofBuffers[model] + tops[arena.mirror->source] * copy;
            }
        }
    }
    return makePlan(std::move(schedule), std::move(offsets));
}

}  // namespace arenascope
