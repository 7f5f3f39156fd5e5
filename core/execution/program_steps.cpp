#include "core/execution/program_steps.h"

#include "core/kernels/portable/kernels.h"
#include "core/planning/checking/windows.h"

namespace arenascope {

ProgramSteps::ProgramSteps(RunState& state, BatchFeed& feed)
    : state_(state),
      feed_(feed),
      calls_(state.schedule),
      known_(state.schedule.steps.size()),
      takingOver_(windowsTakingOver(state.plan)) {}

void ProgramSteps::moveWindows(StepIndex index) {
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

std::byte* ProgramSteps::addressOf(const CallOperand& operand) {
    return operand.buffer.valid()
               ? state_.memory.writable(operand.buffer, operand.bytes.end).data() + operand.bytes.begin.value
               : state_.memory.arena(ArenaIndex(0)).data();
}

double ProgramSteps::run(StepIndex index, std::int64_t update) {
    if (!known_[index]) {
        known_[index] = calls_.of(index);
    }
    const Hyperparameters& chosen = state_.options.hyperparameters;
    as_training training{chosen.learningRate, chosen.beta1,
                         chosen.beta2.value_or(TrainingFormulas().defaultBeta2), chosen.epsilon,
                         static_cast<std::uint32_t>(update)};
    const auto trainedAt = [&](const CallOperand& operand) {
        return operand.buffer.valid() ? addressOf(operand) : nullptr;
    };
    moveWindows(index);
    if (const Step& step = state_.schedule.steps[index];
        known_[index]->empty() && step.runsForward() && state_.tracker) {
        // A reshape in place changes no byte.
        state_.tracker->read(step.bufferAt(Port::Input), index);
        state_.tracker->share(step.bufferAt(Port::Output), step.bufferAt(Port::Input));
        return 0;
    }
    state_.beginCall(index);
    for (const KernelCall& call : *known_[index]) {
        if (call.part) {
            runPart(*call.part, call.rows,
                    {.input = addressOf(call.sources[0]),
                     .other = addressOf(call.sources[1]),
                     .output = addressOf(call.output),
                     .scratch = addressOf(call.scratch),
                     .training = &training},
                    trainedAt(call.weights), trainedAt(call.bias));
        } else {
            const Bytes start =
                state_.schedule.buffers[call.output.buffer].held().begin + call.output.bytes.begin;
            std::ranges::copy(feed_.valuesOf(0).subspan(start.count(), call.output.bytes.size().count()),
                              addressOf(call.output));
        }
    }
    return training.loss;
}

}  // namespace arenascope
