#include "core/planning/runtimes/ideal/in_place.h"

#include <algorithm>

#include "core/ir/operator_rules.h"

namespace arenascope {
namespace {

class InPlaceSharer {
public:
    explicit InPlaceSharer(Schedule& schedule) : schedule_(schedule), neededUntil_(schedule.buffers.size()) {
        for (const BufferId buffer : schedule.buffers.indexes()) {
            neededUntil_[buffer] = schedule.buffers[buffer].last;
        }
        // These are still needed when the last step of their lifetime is over.
        for (const Routine& routine : schedule.routines) {
            outlast(routine.outputs);
        }
        for (const RoutineIndex pass : schedule.passes) {
            if (schedule.options.runtime.keepInput) {
                outlast(schedule.routines[pass].inputs);
            }
        }
    }

    void share(StepIndex index) {
        const Step& step = schedule_.steps[index];
        if (!step.op.valid() || step.rows) {
            return;
        }
        const Graph& graph = schedule_.model->graphs[step.graph];
        const OperatorRule* rule = ruleFor(graph.operators[step.op].code);
        if (rule == nullptr || (rule->sharing != Sharing::View && rule->sharing != Sharing::Elementwise)) {
            return;
        }
        if (step.phase == Phase::Backward) {
            shareGradient(index);
        } else if (rule->sharing == Sharing::View) {
            join(step.bufferAt(Port::Output), step.bufferAt(Port::Input),
                 "It is its input's bytes under another shape, so nothing is copied.");
        } else {
            shareResult(index, operandsOf(graph, graph.operators[step.op]));
        }
    }

private:
    void outlast(const std::vector<BufferId>& buffers) {
        for (const BufferId buffer : buffers) {
            if (buffer.valid()) {
                neededUntil_[buffer] = schedule_.buffers[buffer].last + 1;
            }
        }
    }

    [[nodiscard]] bool diesIn(BufferId buffer, StepIndex step) const {
        return neededUntil_[schedule_.rootOf(buffer)] == step;
    }

    void shareResult(StepIndex index, const Operands& operands) {
        const Step& step = schedule_.steps[index];
        for (const Operand& input : step.operands) {
            if (input.port == Port::Input && diesIn(input.buffer, index) &&
                operands.input(input.slot).size() == operands.output().size() &&
                safeDistance(operands, static_cast<std::size_t>(input.slot)) == 0_B &&
                join(step.bufferAt(Port::Output), input.buffer,
                     "It is written over an input that nothing needs afterwards.")) {
                return;
            }
        }
    }

    void shareGradient(StepIndex index) {
        const Step& step = schedule_.steps[index];
        const BufferId source = step.bufferAt(Port::OutputGradient);
        for (const Operand& gradient : step.operands) {
            // The gradient of a repeated input is written twice, and the second time needs the source intact.
            if (gradient.port == Port::InputGradient && gradient.access == Access::Write && source.valid() &&
                diesIn(source, index) &&
                std::ranges::count(step.operands, gradient.buffer, &Operand::buffer) == 1 &&
                join(gradient.buffer, source, "It is written over the gradient that it is made from.")) {
                return;
            }
        }
    }

    /// Every alias points straight at its root, so that a long chain of them costs nothing to follow.
    bool join(BufferId made, BufferId source, const char* rule) {
        if (!made.valid() || !source.valid()) {
            return false;
        }
        Buffer& alias = schedule_.buffers[made];
        const Buffer& host = schedule_.buffers[source];
        if (alias.storage != Storage::Transient || host.storage != Storage::Transient ||
            alias.size != host.size || alias.first <= host.first) {
            return false;
        }
        alias.setAlias(schedule_.rootOf(source));
        alias.rule = rule;
        neededUntil_[alias.aliasOf()] = std::max(neededUntil_[alias.aliasOf()], neededUntil_[made]);
        return true;
    }

    Schedule& schedule_;
    IndexedVector<BufferId, StepIndex> neededUntil_;  ///< A root's entry covers its aliases too.
};

}  // namespace

void shareInPlace(Schedule& schedule) {
    InPlaceSharer sharer(schedule);
    for (const StepIndex step : schedule.steps.indexes()) {
        sharer.share(step);
    }
}

}  // namespace arenascope
