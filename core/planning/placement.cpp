#include "core/planning/placement.h"

#include <algorithm>

#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// An arena that repeats another follows it. `tops` are the sizes of the planned arenas.
void followMirrors(const Schedule& schedule, const IndexedVector<ArenaIndex, Bytes>& tops,
                   IndexedVector<BufferId, Bytes>& offsets) {
    for (const Arena& arena : schedule.arenas) {
        if (arena.mirror) {
            for (const auto& [buffer, model, copy] : arena.mirror->images) {
                offsets[buffer] = offsets[model] + tops[arena.mirror->source] * copy;
            }
        }
    }
}

Offsets plannedOffsets(const Schedule& schedule, const std::stop_token& stop) {
    Offsets offsets;
    offsets.ofBuffers.resize(schedule.buffers.size());
    IndexedVector<ArenaIndex, Bytes> tops(schedule.arenas.size());
    for (const ArenaIndex arena : schedule.arenas.indexes()) {
        const auto [problem, buffers] = problemOf(schedule, arena);
        // In inference a generated program's buffers are all pinned, which leaves nothing to search for.
        const Planner planner = traitsOf(schedule.options).generatesCode && !schedule.training
                                    ? Planner::Bump
                                    : plannerOf(schedule.options);
        const Placement placement = place(planner, problem, {}, stop);
        offsets.provedBounds.add(placement.provedBound);
        for (const ItemIndex item : buffers.indexes()) {
            offsets.ofBuffers[buffers[item]] = placement.offsets[item];
            tops[arena] = std::max(tops[arena], placement.offsets[item] + problem.items[item].size);
        }
    }
    followMirrors(schedule, tops, offsets.ofBuffers);
    return offsets;
}

}  // namespace

ArenaProblem problemOf(const Schedule& schedule, ArenaIndex index) {
    const Arena& arena = schedule.arenas[index];
    ArenaProblem result{.problem = {.blockHeader = arena.blockHeader,
                                    .emptyClaimsDisplace = traitsOf(schedule.options).emptyClaimsDisplace}};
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
    result.problem.items.reserve(result.buffers.size());
    result.problem.events.reserve(arena.events.size());
    for (const BufferId id : result.buffers) {
        const Buffer& buffer = schedule.buffers[id];
        Item item{buffer.size, buffer.alignment, buffer.pinned, {}};
        for (const Share& share : buffer.shares) {
            const ItemIndex other = share.other.valid() ? itemOf(schedule.rootOf(share.other)) : ItemIndex();
            if (other.valid() && share.kind == Share::Overlap && arena.plansOverlaps) {
                item.overlaps.push_back({other, share.distance});
            } else if (other.valid() && share.kind == Share::LoopValue && share.other != id &&
                       arena.tiesLoopValues) {
                result.problem.ties.push_back({itemOf(id), other, 0_B});
            }
        }
        result.problem.items.add(std::move(item));
    }
    for (const Event<BufferId>& event : arena.events) {
        const bool claim = event.kind == Event<BufferId>::Claim;
        result.problem.events.push_back(
            {claim ? Event<ItemIndex>::Claim : Event<ItemIndex>::Release, itemOf(event.id)});
    }
    if (arena.mallocResult) {
        for (const Arena::MallocResult::Block& block : arena.mallocResult->blocks) {
            result.problem.mallocOffsets.add(block.offset);
        }
    }
    return result;
}

PlanPtr placeSchedule(Schedule schedule, const std::stop_token& stop) {
    schedule.options.runtime.planner = plannerOf(schedule.options);
    return makePlanWith(std::move(schedule),
                        [&](const Schedule& marked) { return plannedOffsets(marked, stop); });
}

PlanPtr withPlanner(const Plan& plan, Planner planner, const std::stop_token& stop) {
    Schedule schedule = plan.schedule;
    schedule.options.runtime.planner = planner;
    return placeSchedule(std::move(schedule), stop);
}

PlanPtr withOffsets(const Plan& plan, IndexedVector<BufferId, Bytes> offsets) {
    Schedule schedule = plan.schedule;
    schedule.options.runtime.planner.reset();
    IndexedVector<ArenaIndex, Bytes> tops(schedule.arenas.size());
    for (const BufferId id : schedule.buffers.indexes()) {
        Buffer& buffer = schedule.buffers[id];
        if (buffer.arena.valid() && !buffer.aliasOf().valid()) {
            tops[buffer.arena] = std::max(tops[buffer.arena], offsets[id] + buffer.size);
            buffer.pinned = buffer.pinned ? std::optional(offsets[id]) : std::nullopt;
        }
    }
    followMirrors(schedule, tops, offsets);
    return makePlan(std::move(schedule), {.ofBuffers = std::move(offsets)});
}

}  // namespace arenascope
