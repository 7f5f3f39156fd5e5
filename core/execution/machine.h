#pragma once

#include <variant>

#include "core/execution/backward_step.h"
#include "core/execution/batch_feed.h"
#include "core/execution/call_stack.h"
#include "core/execution/program_steps.h"

namespace arenascope {

/// Takes a run through its passes, a step at a time.
class Execution::Machine {
public:
    Machine(PlanPtr plan, const ExecutionOptions& options);

    /// Without a saved start, `rewind` keeps what the run has changed.
    void beginRun();
    void saveStart();
    void rewind();
    void reset();

    void step();
    [[nodiscard]] bool finished() const { return pass_ == state.schedule.passes.size() && !failure_; }

    /// A run that has not made a step yet takes new inputs at once.
    void refillIfAtStart();

    /// Done by the first step of a pass at the latest.
    void fillInputs();

    PlanPtr plan;
    RunState state;
    BatchFeed feed;
    CallStack stack;
    Trace trace;
    StepIndex lastStep;
    std::int64_t stepsRun = 0;
    std::int64_t stepsTrained = 0;
    double lossSum = 0;
    bool onlyEvaluates = false;  ///< This run passes over all steps but the forward ones and the loss.
    /// A training plan frees its outputs before the run ends, so they are copied, pass after pass. One
    /// that no kernel of the entry graph writes stays empty.
    std::vector<Array> trainingOutputs;

private:
    struct Start {
        std::vector<std::byte> carried;
        CallStack::Carried calls;
        std::int64_t stepsTrained = 0;
        RunState::Histories histories;
    };

    [[nodiscard]] const Routine& currentPass() const {
        return state.schedule.routines[state.schedule.passes[pass_]];
    }
    [[nodiscard]] std::string placeOf(StepIndex index) const;
    void fillTargetBefore(StepIndex index);
    void prepare(StepIndex index);
    void call(StepIndex index);
    void keepTrainingOutputs(const Step& step);
    void leaveFinishedPasses();
    void finishRun();

    IndexedVector<StepIndex, std::variant<std::monostate, ForwardStep, BackwardStep>> bound_;
    std::optional<ProgramSteps> programSteps_;
    std::size_t pass_ = 0;
    std::int32_t repeat_ = 0;
    std::int32_t share_ = 0;
    bool inputsFilled_ = false;
    bool targetFilled_ = false;
    std::optional<Start> start_;
    std::exception_ptr failure_;
};

}  // namespace arenascope
