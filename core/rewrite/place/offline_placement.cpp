#include "core/rewrite/place/offline_placement.h"

#include <set>

#include "core/planning/checking/loop_values.h"
#include "core/planning/checking/safe_overlaps.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/tflm/offline_plan.h"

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

/// Makes one item of the buffers that hold one loop value. Gives the buffer that stands for each.
IndexedVector<BufferId, BufferId> joinLoopValues(const Schedule& schedule,
                                                 std::vector<Event<BufferId>>& events) {
    IndexedVector<BufferId, BufferId> leaders;
    for (const BufferId id : schedule.buffers.indexes()) {
        leaders.add(schedule.buffers[id].loopValue.valid() ? schedule.buffers[id].loopValue : id);
    }
    // The WHILE's output is alive throughout the loop, so there is no moment between the members' lifetimes.
    IndexedVector<BufferId, int> alive(leaders.size());
    std::vector<Event<BufferId>> joined;
    for (const auto& [kind, id] : events) {
        if (kind == Event<BufferId>::Claim ? alive[leaders[id]]++ == 0 : --alive[leaders[id]] == 0) {
            joined.push_back({kind, leaders[id]});
        }
    }
    events = std::move(joined);
    return leaders;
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
    const Lifetimes lifetimes(schedule);
    markSafeOverlaps(schedule, lifetimes);
    markLoopValues(schedule, lifetimes);
    for (const BufferId input : kept) {
        schedule.buffers[input].loopValue = {};
    }
    const auto leaders = joinLoopValues(schedule, schedule.arenas[head].events);
    schedule.arenas[head].plansOverlaps = rules.overlap;

    const auto [problem, buffers] = problemOf(schedule, head);
    const Placement placement = place(Planner::Optimal, problem, {}, stop);
    IndexedVector<BufferId, Bytes> offsets(schedule.buffers.size());
    Bytes top;
    for (const ItemIndex item : buffers.indexes()) {
        offsets[buffers[item]] = placement.offsets[item];
        top = std::max(top, placement.offsets[item] + problem.items[item].size);
    }
    for (const BufferId id : leaders.indexes()) {
        offsets[id] = offsets[leaders[id]];
    }
    for (const BufferId input : kept) {
        offsets[input] = alignUp(top, schedule.buffers[input].alignment);
        top = offsets[input] + schedule.buffers[input].size;
    }
    return offsets;
}

}  // namespace

std::string offlinePlanFor(Schedule schedule, const OfflineRules& rules, const std::stop_token& stop) {
    const IndexedVector<BufferId, Bytes> offsets = offlineOffsets(schedule, rules, stop);
    std::vector<std::int32_t> words;
    IndexedVector<GraphIndex, std::size_t> firstWord;
    for (const Graph& graph : schedule.model->graphs) {
        firstWord.push_back(words.size());
        words.resize(words.size() + graph.tensors.size(), tflm::leftToTheRuntime);
    }
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const Buffer& buffer = schedule.buffers[id]; buffer.arena.valid() && buffer.tensor.valid()) {
            words[firstWord[buffer.graph] + static_cast<std::size_t>(buffer.tensor.value)] =
                tflm::offlineOffset(*schedule.model, offsets[id]);
        }
    }
    return tflm::encodedOfflinePlan(firstWord.size(), words);
}

}  // namespace arenascope
