#include "core/planning/analysis/replay.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/planning/checking/lifetimes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"

namespace arenascope {
namespace {

std::string blockersInWords(const Plan& plan, const std::vector<RejectedGap<BufferId>>& rejected,
                            std::size_t untold) {
    std::vector<std::string> blockers;
    blockers.reserve(rejected.size());
    for (const RejectedGap<BufferId>& gap : rejected) {
        blockers.push_back(
            fmt::format("{} at {}", plan.labels().ofBuffer(gap.blocker), roundedSize(gap.offset)));
    }
    return blockers.empty()
               ? ""
               : fmt::format(" It ran into {}{}.", untold == 0 ? "" : fmt::format("{} others, then ", untold),
                             fmt::join(blockers, ", "));
}

ReplayMove moveOf(const Plan& plan, const ArenaProblem& arena, const Decision& decision) {
    constexpr std::size_t mostRejected = 6;
    ReplayMove move{arena.buffers[decision.item], decision.offset};
    for (const auto& gap :
         std::span(decision.rejected).last(std::min(decision.rejected.size(), mostRejected))) {
        if (gap.blocker.valid()) {
            move.rejected.push_back({gap.offset, arena.buffers[gap.blocker]});
        }
    }
    const Buffer& buffer = plan.schedule.buffers[move.buffer];
    move.sentence =
        fmt::format("{} ({}) goes to offset {}. {}{}", plan.labels().ofBuffer(move.buffer),
                    roundedSize(buffer.size), roundedSize(move.offset), decision.reason,
                    blockersInWords(plan, move.rejected, decision.rejected.size() - move.rejected.size()));
    return move;
}

}  // namespace

Replay replayPlanner(const Schedule& schedule, const std::stop_token& stop) {
    Replay replay{placeSchedule(schedule, stop)};
    const Schedule& placed = replay.plan->schedule;
    Bytes total;
    for (const ArenaIndex index : placed.arenas.indexes()) {
        const ArenaProblem arena = problemOf(placed, index);
        const Bytes below = total;
        const auto listen = [&](const Decision& decision) {
            total = std::max(total, below + decision.offset + arena.problem.items[decision.item].size);
            replay.moves.push_back(moveOf(*replay.plan, arena, decision));
            replay.moves.back().totalBytes = total;
        };
        place(plannerOf(placed.options), arena.problem, listen, stop);
    }
    replay.placedAfter.assign(placed.buffers.size(), replay.moves.size());
    for (std::size_t move = 0; move < replay.moves.size(); ++move) {
        replay.placedAfter[replay.moves[move].buffer] = move + 1;
    }
    const auto roots = rootsOf(placed);
    for (const BufferId id : roots.indexes()) {
        replay.placedAfter[id] = replay.placedAfter[roots[id]];
    }
    return replay;
}

}  // namespace arenascope
