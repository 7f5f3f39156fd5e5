#include "core/execution/machine.h"

#include "core/base/error.h"
#include "core/execution/training_steps.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {

Execution::Machine::Machine(PlanPtr plan, const ExecutionOptions& options)
    : plan(std::move(plan)),
      state(*this->plan, options),
      feed(state),
      stack(state),
      bound_(state.schedule.steps.size()) {
    beginRun();
}

void Execution::Machine::beginRun() {
    const Schedule& schedule = state.schedule;
    trace.times.assign(schedule.steps.size(), {});
    trace.calls.assign(schedule.steps.size(), 0);
    state.memory.forgetDynamicSizes();
    state.restartTracker();
    lastStep = {};
    stepsRun = 0;
    lossSum = 0;
    onlyEvaluates = false;
    trainingOutputs.assign(schedule.training ? state.model.graphs[schedule.entry].outputs.size() : 0, {});
    pass_ = repeat_ = share_ = 0;
    inputsFilled_ = targetFilled_ = false;
    failure_ = nullptr;
    start_.reset();
    if (!schedule.passes.empty()) {
        stack.beginPass(schedule.passes.front());
        leaveFinishedPasses();
    }
}

void Execution::Machine::saveStart() {
    if (stepsRun == 0 && !start_) {
        start_ = {state.memory.saveCarried(), stack.carried, stepsTrained, state.histories};
    }
}

void Execution::Machine::rewind() {
    if (start_) {
        state.memory.restoreCarried(start_->carried);
        stack.carried = start_->calls;
        state.histories = start_->histories;
        stepsTrained = start_->stepsTrained;
    }
    state.tracker.reset();
    beginRun();
}

void Execution::Machine::reset() {
    state.memory.resetCarried();
    state.tracker.reset();
    stack.carried = {};
    state.histories.clear();
    stepsTrained = 0;
    beginRun();
}

void Execution::Machine::refillIfAtStart() {
    if (stepsRun == 0 && finished()) {
        beginRun();
    } else if (stepsRun == 0) {
        inputsFilled_ = false;
    }
}

void Execution::Machine::fillInputs() {
    if (inputsFilled_ || pass_ == state.schedule.passes.size()) {
        return;
    }
    const std::vector<BufferId>& inputs = currentPass().inputs;
    for (std::size_t position = 0; position < inputs.size(); ++position) {
        feed.fill(position, inputs[position], share_, currentPass().steps.first - 1);
    }
    inputsFilled_ = true;
}

void Execution::Machine::fillTargetBefore(StepIndex index) {
    const BufferId target = currentPass().target;
    if (targetFilled_ || !target.valid()) {
        return;
    }
    if (index >= state.schedule.buffers[target].first) {
        feed.fill(feed.targetPosition(), target, share_, index);
        targetFilled_ = true;
    }
}

void Execution::Machine::prepare(StepIndex index) {
    const Step& step = state.schedule.steps[index];
    auto& bound = bound_[index];
    if (step.rows || traitsOf(state.schedule.options).generatesCode) {
        if (!programSteps_) {
            programSteps_.emplace(state, feed);
        }
    } else if (step.runsForward() && !stack.runsItself(step)) {
        auto* forward = std::get_if<ForwardStep>(&bound);
        (forward != nullptr ? *forward : bound.emplace<ForwardStep>(state, index)).prepare();
    } else if (step.phase == Phase::Backward && step.op.valid() &&
               !std::holds_alternative<BackwardStep>(bound)) {
        bound.emplace<BackwardStep>(state, index);
    }
}

void Execution::Machine::call(StepIndex index) {
    const Step& step = state.schedule.steps[index];
    if (programSteps_) {
        lossSum += programSteps_->run(index, stepsTrained + 1);
    } else if (auto* forward = std::get_if<ForwardStep>(&bound_[index])) {
        forward->run();
    } else if (auto* backward = std::get_if<BackwardStep>(&bound_[index])) {
        backward->run();
    } else if (step.phase == Phase::Loss) {
        lossSum += runLoss(state, index);
    } else if (step.phase == Phase::Backward) {
        runLoss(state, index);
    } else if (step.phase == Phase::Accumulate) {
        runAccumulate(state, index);
    } else if (step.phase == Phase::Update) {
        runUpdate(state, index, stepsTrained + 1);
    } else {
        stack.runOwnStep(index);
    }
}

std::string Execution::Machine::placeOf(StepIndex index) const {
    const Step& step = state.schedule.steps[index];
    const std::string what =
        step.op.valid() ? operatorLabel(state.model, step.graph, step.op) : state.schedule.stepLabel(index);
    return fmt::format("{}: step {}, {}", state.model.name, index, what);
}

void Execution::Machine::step() {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    const StepIndex index = stack.next();
    try {
        fillInputs();
        fillTargetBefore(index);
        const Step& step = state.schedule.steps[index];
        if (!onlyEvaluates || step.phase == Phase::Forward || step.phase == Phase::Loss) {
            prepare(index);
            const auto started = std::chrono::steady_clock::now();
            call(index);
            trace.times[index] += std::chrono::steady_clock::now() - started;
            ++trace.calls[index];
            keepTrainingOutputs(step);
        }
        ++stepsRun;
        lastStep = index;
        stack.advance();
        leaveFinishedPasses();
        return;
    } catch (const RunError& error) {
        failure_ = std::make_exception_ptr(RunError(placeOf(index) + ": " + error.what()));
    } catch (const InputError& error) {
        failure_ = std::make_exception_ptr(InputError(placeOf(index) + ": " + error.what()));
    }
    std::rethrow_exception(failure_);
}

void Execution::Machine::keepTrainingOutputs(const Step& step) {
    if (trainingOutputs.empty() || step.phase != Phase::Forward || !step.op.valid() ||
        step.graph != state.schedule.entry || !step.children.empty() || step.rows) {
        return;
    }
    const std::vector<TensorIndex>& outputs = state.model.graphs[step.graph].outputs;
    const std::vector<TensorIndex>& made = state.schedule.operatorOf(step)->outputs;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const auto found = std::ranges::find(made, outputs[index]);
        if (found == made.end()) {
            continue;
        }
        const Slot slot = state.outputSlot(step, static_cast<std::size_t>(found - made.begin()));
        const ConstData data = state.read(slot);
        Array& kept = trainingOutputs[index];
        const std::int32_t earlierRows = kept.shape.empty() ? 0 : kept.shape.front();
        kept.type = slot.tensor->type;
        kept.shape = slot.tensor->shape.empty() ? Shape{1} : slot.tensor->shape;
        kept.shape.front() += earlierRows;
        kept.data.insert(kept.data.end(), data.begin(), data.end());
    }
}

void Execution::Machine::leaveFinishedPasses() {
    const std::vector<RoutineIndex>& passes = state.schedule.passes;
    while (stack.passFinished()) {
        fillInputs();  // A graph without operators still hands its inputs on.
        share_ += currentPass().inputs.empty() ? 0 : 1;
        inputsFilled_ = targetFilled_ = false;
        if (++repeat_ >= currentPass().repeats) {
            repeat_ = 0;
            if (++pass_ == passes.size()) {
                return finishRun();
            }
        }
        stack.beginPass(passes[pass_]);
    }
}

void Execution::Machine::finishRun() {
    if (state.schedule.training) {
        stepsTrained += onlyEvaluates ? 0 : 1;
        return;
    }
    for (const BufferId output : state.schedule.routines[state.schedule.passes.back()].outputs) {
        if (state.tracker && output.valid()) {
            state.tracker->read(output, state.schedule.steps.nextIndex());
        }
    }
}

}  // namespace arenascope
