#include "core/execution/call_stack.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/planning/checking/lifetimes.h"

namespace arenascope {
namespace {

constexpr std::size_t whileCondition = 0;
constexpr std::size_t whileBody = 1;

bool isVariableOperator(OpCode code) {
    return code == OpCode::VAR_HANDLE || code == OpCode::READ_VARIABLE || code == OpCode::ASSIGN_VARIABLE;
}

}  // namespace

void CallStack::beginPass(RoutineIndex pass) {
    frames_ = {{pass, state_.schedule.routines[pass].steps.first, StepIndex()}};
    calledChild_.reset();
    rounds_ = 0;
    leaveFinishedRoutines();
}

std::vector<StepIndex> CallStack::callers() const {
    std::vector<StepIndex> steps;
    for (const Frame& frame : frames_) {
        if (frame.caller.valid()) {
            steps.push_back(frame.caller);
        }
    }
    return steps;
}

bool CallStack::runsItself(const Step& step) const {
    const Operator* op = state_.schedule.operatorOf(step);
    return step.phase == Phase::Forward &&
           (op == nullptr || !step.children.empty() || isVariableOperator(op->code));
}

void CallStack::runOwnStep(StepIndex index) {
    const Step& step = state_.schedule.steps[index];
    const Operator* op = state_.schedule.operatorOf(step);
    if (op == nullptr) {
        enter(index);
    } else if (isVariableOperator(op->code)) {
        accessVariable(index);
    } else if (op->code == OpCode::IF) {
        calledChild_ = isTrue(state_.inputSlot(step, 0), index) ? 0 : 1;
    } else if (op->code == OpCode::WHILE) {
        for (std::size_t position = 0; position < op->inputs.size(); ++position) {
            state_.copy(state_.inputSlot(step, position), state_.outputSlot(step, position), index);
        }
        calledChild_ = whileCondition;
    } else if (op->code != OpCode::CALL_ONCE || carried.initialised.insert(op->options.firstChild).second) {
        calledChild_ = 0;
    }
}

void CallStack::advance() {
    const StepIndex done = frames_.back().next;
    frames_.back().next = endOfCall(state_.schedule, done) + 1;
    if (const auto child = std::exchange(calledChild_, std::nullopt)) {
        call(done, *child);
    }
    leaveFinishedRoutines();
}

void CallStack::call(StepIndex caller, std::size_t child) {
    const RoutineIndex routine = state_.schedule.steps[caller].children.at(child);
    frames_.push_back({routine, state_.schedule.routines[routine].steps.first, caller, child});
}

void CallStack::enter(StepIndex index) {
    const Frame& frame = frames_.back();
    require(frame.caller.valid(), "nothing has called this subgraph");
    const Routine& routine = state_.schedule.routines[frame.routine];
    const Step& caller = state_.schedule.steps[frame.caller];
    const OpCode code = state_.schedule.operatorOf(caller)->code;
    const std::vector<TensorIndex>& parameters = state_.model.graphs[routine.graph].inputs;
    for (std::size_t position = 0; position < parameters.size(); ++position) {
        const Slot argument = code == OpCode::WHILE
                                  ? state_.outputSlot(caller, position)
                                  : state_.inputSlot(caller, position + (code == OpCode::IF ? 1 : 0));
        state_.copy(argument, state_.slot(routine.graph, parameters[position], routine.inputs.at(position)),
                    index);
    }
}

void CallStack::leaveFinishedRoutines() {
    while (!frames_.empty() &&
           frames_.back().next >= state_.schedule.routines[frames_.back().routine].steps.past) {
        const Frame frame = frames_.back();
        frames_.pop_back();
        if (frame.caller.valid()) {
            leave(frame);
        }
    }
}

void CallStack::leave(const Frame& frame) {
    const Routine& routine = state_.schedule.routines[frame.routine];
    const Step& caller = state_.schedule.steps[frame.caller];
    const Operator& op = *state_.schedule.operatorOf(caller);
    const StepIndex last = routine.steps.past - 1;
    if (op.code == OpCode::WHILE && frame.child == whileCondition) {
        if (!isTrue(resultOf(routine, 0), last)) {
            return;
        }
        // All loops of a run share the limit, or nested ones could still run for days.
        if (++rounds_ > state_.options.maxRounds) {
            throw RunError(sentence("{} is still looping after {}; raise {} if it should",
                                    operatorLabel(state_.model, caller.graph, caller.op),
                                    counted(state_.options.maxRounds, "round"), mention("max-rounds")));
        }
        return call(frame.caller, whileBody);
    }
    for (std::size_t position = 0; position < op.outputs.size(); ++position) {
        state_.copy(resultOf(routine, position), state_.outputSlot(caller, position), last);
    }
    if (op.code == OpCode::WHILE) {
        call(frame.caller, whileCondition);
    }
}

void CallStack::accessVariable(StepIndex index) {
    const Step& step = state_.schedule.steps[index];
    const OpCode code = state_.schedule.operatorOf(step)->code;
    if (code == OpCode::VAR_HANDLE) {  // Handles are resolved when the model is planned.
        return state_.beginCall(index);
    }
    const BufferId variable = step.bufferAt(Port::Scratch);
    if (!variable.valid()) {
        throw RunError("its variable is known only at run time, so the plan has no block for it");
    }
    const bool reads = code == OpCode::READ_VARIABLE;
    const Slot value = reads ? state_.outputSlot(step, 0) : state_.inputSlot(step, 1);
    const Tensor& tensor = *value.tensor;
    if (const Bytes room = state_.schedule.buffers[variable].size; tensor.size() > room) {
        throw RunError(fmt::format("a value of {} does not fit the {} bytes that the plan gave its variable",
                                   tensor.description(), room));
    }
    if (!reads) {
        carried.variables[variable] = {tensor.type, tensor.elements()};
        return state_.copy(value, {value.tensor, variable}, index);
    }
    if (const auto held = carried.variables.find(variable);
        held != carried.variables.end() && held->second != Content{tensor.type, tensor.elements()}) {
        throw RunError(fmt::format("it reads {}, but the variable holds {} of {}", tensor.description(),
                                   counted(held->second.elements, "element"), typeName(held->second.type)));
    }
    state_.copy({value.tensor, variable}, value, index);
}

Slot CallStack::resultOf(const Routine& routine, std::size_t position) {
    return state_.slot(routine.graph, state_.model.graphs[routine.graph].outputs.at(position),
                       routine.outputs.at(position));
}

bool CallStack::isTrue(const Slot& condition, StepIndex step) {
    const ConstData value = state_.read(condition);
    require(value.size() == 1, "the condition is not one bool");
    if (state_.tracker && condition.buffer.valid()) {
        state_.tracker->read(condition.buffer, step);
    }
    return value[0] != std::byte{0};
}

}  // namespace arenascope
