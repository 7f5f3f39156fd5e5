#include "core/planning/checking/windows.h"

#include <algorithm>

namespace arenascope {

IndexedVector<StepIndex, std::vector<BufferId>> windowsTakingOver(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    IndexedVector<StepIndex, std::vector<BufferId>> windows(schedule.steps.size());
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const Buffer& buffer = schedule.buffers[id]; buffer.window && buffer.window->previous.valid()) {
            windows[buffer.first].push_back(id);
        }
    }
    for (std::vector<BufferId>& ofStep : windows) {
        std::ranges::sort(ofStep, {}, [&](BufferId id) { return std::pair(moveInto(plan, id).from, id); });
    }
    return windows;
}

Move moveInto(const Plan& plan, BufferId window) {
    const Buffer& buffer = plan.schedule.buffers[window];
    const BufferId previous = buffer.window->previous;
    const ByteRange before = plan.schedule.buffers[previous].held();
    const ByteRange after = buffer.held();
    return {plan.offsets[previous] + after.begin - before.begin, plan.offsets[window],
            std::min(before.end, after.end) - after.begin};
}

std::vector<Move> movesOf(const Plan& plan, const std::vector<BufferId>& windows) {
    std::vector<Move> moves;
    for (const BufferId window : windows) {
        const Move move = moveInto(plan, window);
        if (!moves.empty() && moves.back().from + moves.back().size == move.from &&
            moves.back().to + moves.back().size == move.to) {
            moves.back().size += move.size;
        } else if (move.from != move.to) {
            moves.push_back(move);
        }
    }
    std::reverse(std::stable_partition(moves.begin(), moves.end(),
                                       [](const Move& move) { return move.to < move.from; }),
                 moves.end());
    return moves;
}

BufferId windowAt(const Schedule& schedule, BufferId buffer, StepIndex step) {
    const Buffer& given = schedule.buffers[buffer];
    if (!given.window || !given.tensor.valid()) {
        return buffer;
    }
    const auto found = std::ranges::find_if(schedule.buffers, [&](const Buffer& other) {
        return other.window && other.tensor == given.tensor && other.aliveAt(step);
    });
    return found == schedule.buffers.end() ? buffer : BufferId(found - schedule.buffers.begin());
}

Range rowsHeldBy(const Buffer& window) {
    const std::int64_t size = window.window->rowSize.value;
    return {static_cast<std::int32_t>(window.held().begin.value / size),
            static_cast<std::int32_t>((window.held().end.value + size - 1) / size)};
}

}  // namespace arenascope
