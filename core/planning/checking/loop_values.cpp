#include "core/planning/checking/loop_values.h"

#include <algorithm>

namespace arenascope {
namespace {

class LoopMarker {
public:
    LoopMarker(Schedule& schedule, const Lifetimes& lifetimes, StepIndex loop)
        : schedule_(schedule),
          lifetimes_(lifetimes),
          loop_(schedule.steps[loop]),
          condition_(schedule.routines[loop_.children.at(0)]),
          body_(schedule.routines[loop_.children.at(1)]) {}

    void mark(std::size_t position) {
        const auto slot = static_cast<std::int32_t>(position);
        const BufferId value = loop_.bufferAt(Port::Output, slot);
        const BufferId parameter = body_.inputs.at(position);
        const BufferId result = body_.outputs.at(position);
        const bool isUnchanged = result == parameter;
        // A parameter that becomes another loop value must still be there when this one is copied back.
        if (!value.valid() || std::ranges::count(body_.outputs, parameter) != (isUnchanged ? 1 : 0)) {
            return;
        }
        join(value, value);
        if (schedule_.buffers[value].sharesWith(Share::LoopValue) != value) {
            return;
        }
        join(condition_.inputs.at(position), value);
        join(parameter, value);
        if (const BufferId first = loop_.bufferAt(Port::Input, slot);
            first.valid() && (isUnchanged || lifetimes_.neededUntil[first] < body_.steps.past)) {
            join(first, value);
        }
        if (result.valid() && parameter.valid() && std::ranges::count(body_.inputs, result) == 0 &&
            mayReplace(result, parameter)) {
            join(result, value);
        }
    }

private:
    void join(BufferId id, BufferId value) {
        if (!id.valid()) {
            return;
        }
        Buffer& buffer = schedule_.buffers[id];
        const Buffer& whole = schedule_.buffers[value];
        if (!buffer.sharesWith(Share::LoopValue).valid() && buffer.arena.valid() &&
            buffer.arena == whole.arena && buffer.size == whole.size &&
            buffer.storage == Storage::Transient && lifetimes_.roots[id] == id) {
            buffer.shares.push_back({Share::LoopValue, value});
        }
    }

    /// The result is written after the parameter's last use, or by an update of the parameter itself.
    [[nodiscard]] bool mayReplace(BufferId result, BufferId parameter) const {
        const StepIndex written = schedule_.buffers[result].first;
        const StepIndex lastUse = schedule_.buffers[parameter].last;
        if (written != lastUse || !schedule_.steps.has(written)) {
            return written > lastUse;
        }
        const Step& step = schedule_.steps[written];
        const Operator* op = schedule_.operatorOf(step);
        return op != nullptr && op->code == OpCode::DYNAMIC_UPDATE_SLICE &&
               step.bufferAt(Port::Input) == parameter &&
               std::ranges::count(step.operands, parameter, &Operand::buffer) == 1;
    }

    Schedule& schedule_;
    const Lifetimes& lifetimes_;
    const Step& loop_;
    const Routine& condition_;
    const Routine& body_;
};

}  // namespace

void markLoopValues(Schedule& schedule, const Lifetimes& lifetimes) {
    if (!schedule.model) {
        return;
    }
    for (Buffer& buffer : schedule.buffers) {
        buffer.dropShares(Share::LoopValue);
    }
    std::map<GraphIndex, int> calls;
    for (const Routine& routine : schedule.routines) {
        ++calls[routine.graph];
    }
    // The buffers of a subgraph that is called from two places belong to no one loop.
    const auto isCalledOnce = [&](RoutineIndex routine) {
        return calls[schedule.routines[routine].graph] == 1;
    };
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        const Operator* op =
            step.children.size() == 2 && step.runsForward() ? schedule.operatorOf(step) : nullptr;
        if (op != nullptr && op->code == OpCode::WHILE && std::ranges::all_of(step.children, isCalledOnce)) {
            LoopMarker marker(schedule, lifetimes, index);
            for (std::size_t position = 0; position < op->outputs.size(); ++position) {
                marker.mark(position);
            }
        }
    }
}

}  // namespace arenascope
