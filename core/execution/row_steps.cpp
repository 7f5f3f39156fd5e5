#include "core/execution/row_steps.h"

#include "core/kernels/portable/kernels.h"
#include "core/planning/checking/windows.h"

namespace arenascope {

RowSteps::RowSteps(RunState& state, BatchFeed& feed)
    : state_(state), feed_(feed), calls_(state.schedule), takingOver_(windowsTakingOver(state.plan)) {}

void RowSteps::moveWindows(StepIndex index) {
    const std::vector<BufferId>& windows = takingOver_[index];
    const auto arena = viewAs<std::uint8_t>(state_.memory.arena(ArenaIndex(0)));
    for (const Move& move : movesOf(state_.plan, windows)) {
        as_shift_bytes(&arena[move.to.count()], &arena[move.from.count()], move.size.count());
    }
    if (state_.tracker) {
        std::ranges::for_each(windows, [&](BufferId window) {
            state_.tracker->read(state_.schedule.buffers[window].window->previous, index);
        });
        std::ranges::for_each(windows, [&](BufferId window) { state_.tracker->write(window, index); });
    }
}

std::byte* RowSteps::addressOf(const CallOperand& operand) {
    return operand.buffer.valid()
               ? state_.memory.writable(operand.buffer, operand.bytes.end).data() + operand.bytes.begin.value
               : state_.memory.arena(ArenaIndex(0)).data();
}

void RowSteps::run(StepIndex index) {
    const std::vector<KernelCall> calls = calls_.of(index);
    moveWindows(index);
    state_.beginCall(index);
    for (const KernelCall& call : calls) {
        if (call.part != nullptr) {
            runPart(*call.part, call.rows,
                    {addressOf(call.sources[0]), addressOf(call.sources[1]), addressOf(call.output),
                     addressOf(call.scratch)});
        } else {
            const Bytes start =
                state_.schedule.buffers[call.output.buffer].held().begin + call.output.bytes.begin;
            std::ranges::copy(feed_.valuesOf(0).subspan(start.count(), call.output.bytes.size().count()),
                              addressOf(call.output));
        }
    }
}

}  // namespace arenascope
