#pragma once

#include <set>

#include "core/execution/run_state.h"

namespace arenascope {

/// Where a run is inside one pass, and the steps that need no kernel: calls, and resource variables.
class CallStack {
public:
    explicit CallStack(RunState& state) : state_(state) {}

    void beginPass(RoutineIndex pass);
    [[nodiscard]] bool passFinished() const { return frames_.empty(); }
    [[nodiscard]] StepIndex next() const { return frames_.empty() ? StepIndex() : frames_.back().next; }
    [[nodiscard]] std::vector<StepIndex> callers() const;

    [[nodiscard]] bool runsItself(const Step& step) const;
    void runOwnStep(StepIndex index);

    /// Moves past the step that has run: into the subgraph that it calls, and out of those that it ends.
    void advance();

    struct Content {
        ElementType type = ElementType::Float32;
        std::int64_t elements = 0;

        bool operator==(const Content&) const = default;
    };

    /// What lasts from run to run.
    struct Carried {
        std::set<GraphIndex> initialised;       ///< The graphs that a CALL_ONCE has run.
        std::map<BufferId, Content> variables;  ///< What was last assigned to each.
    };
    Carried carried;

private:
    struct Frame {
        RoutineIndex routine;
        StepIndex next;
        StepIndex caller;
        std::size_t child = 0;  ///< Which of its caller's children it is.
    };

    void call(StepIndex caller, std::size_t child);
    void enter(StepIndex index);
    void leaveFinishedRoutines();
    void leave(const Frame& frame);
    void accessVariable(StepIndex index);
    [[nodiscard]] Slot resultOf(const Routine& routine, std::size_t position);
    [[nodiscard]] bool isTrue(const Slot& condition, StepIndex step);

    RunState& state_;
    std::vector<Frame> frames_;
    std::optional<std::size_t> calledChild_;
    std::int64_t rounds_ = 0;
};

}  // namespace arenascope
