#include "app/views/timeline/memory_ranges.h"

namespace arenascope {
namespace {

MemoryRange::State useOf(const Step& step, BufferId buffer) {
    MemoryRange::State state = MemoryRange::Waiting;
    for (const Operand& operand : step.operands) {
        if (operand.buffer == buffer) {
            state = std::max(state, operand.writes() ? MemoryRange::Written : MemoryRange::Read);
        }
    }
    return state;
}

/// Of the buffers that lie in the same bytes, the one that the step does most with speaks for them.
void describeOwners(const TimelineScene& scene, StepIndex step, const std::set<BufferId>& owners,
                    MemoryRange& range) {
    const Plan& plan = *scene.plan;
    const Schedule& schedule = plan.schedule;
    for (const BufferId owner : owners) {
        if (const MemoryRange::State state = useOf(schedule.steps[step], owner); state > range.state) {
            range.state = state;
            range.buffer = owner;
        }
    }
    const auto sharesSafely = [&](BufferId output, BufferId input) {
        return plan.overlaps[output].valid() &&
               schedule.rootOf(plan.overlaps[output]) == schedule.rootOf(input);
    };
    // Views share their bytes too, and only the checker knows whether they do so safely.
    const auto isFaulty = [&](BufferId id) { return std::ranges::binary_search(scene.faulty, id); };
    for (const BufferId other : owners) {
        if (isFaulty(other) && schedule.rootOf(other) != schedule.rootOf(range.buffer) &&
            !sharesSafely(other, range.buffer) && !sharesSafely(range.buffer, other)) {
            range.state = MemoryRange::Contested;
            range.rival = other;
        }
    }
}

}  // namespace

std::vector<MemoryRange> memoryRangesOf(const TimelineScene& scene, ArenaIndex arena, StepIndex step,
                                        const std::vector<WrittenRange>& written) {
    const Plan& plan = *scene.plan;
    std::map<Bytes, std::vector<BufferId>> edges{{0_B, {}}, {plan.arenas[arena].bytes, {}}};
    const auto track = std::ranges::find(scene.tracks, arena, &Track::arena);
    for (const DrawnBlock* block :
         track == scene.tracks.end()
             ? std::vector<const DrawnBlock*>()
             : track->blocks.find({{step.value + 0.25, step.value + 0.75}, {0, track->extent}})) {
        const Buffer& buffer = plan.schedule.buffers[block->buffer];
        if (buffer.aliveAt(step)) {
            edges[plan.offsets[block->buffer]].push_back(block->buffer);
            edges[plan.offsets[block->buffer] + buffer.size].push_back(block->buffer);
        }
    }
    for (const WrittenRange& range : written) {
        edges.try_emplace(range.begin);
        edges.try_emplace(range.end);
    }
    std::vector<MemoryRange> ranges;
    std::set<BufferId> owners;
    for (auto edge = edges.begin(); std::next(edge) != edges.end(); ++edge) {
        for (const BufferId buffer : edge->second) {
            if (owners.erase(buffer) == 0) {
                owners.insert(buffer);
            }
        }
        MemoryRange range{edge->first, std::next(edge)->first};
        const auto left = std::ranges::upper_bound(written, range.begin, {}, &WrittenRange::end);
        if (!owners.empty()) {
            describeOwners(scene, step, owners, range);
        } else if (left != written.end() && left->begin <= range.begin && left->writer.valid()) {
            range.state = MemoryRange::Stale;
            range.buffer = left->writer;
        }
        const auto kindOf = [](const MemoryRange& some) {
            return std::tuple(some.state, some.buffer, some.rival);
        };
        if (!ranges.empty() && kindOf(ranges.back()) == kindOf(range)) {
            ranges.back().end = range.end;
        } else {
            ranges.push_back(range);
        }
    }
    return ranges;
}

}  // namespace arenascope
