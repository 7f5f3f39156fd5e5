#include "core/execution/execution.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/execution/machine.h"
#include "core/execution/training_steps.h"

namespace arenascope {
namespace {

void requireTrainingPlan(const Plan& plan, std::string_view wanted) {
    require(plan.schedule.training.has_value(), "{}: {} needs a training plan, and this one is for inference",
            plan.schedule.model->name, wanted);
}

void requirePosition(const Plan& plan, std::string_view kind, std::size_t position, std::size_t count) {
    require(position < count, "{}: there is no {} {}; the model has {}", plan.schedule.model->name, kind,
            position, count);
}

/// For a buffer that holds no tensor of the model, or only a part of one.
Tensor plainValues(const Buffer& buffer) {
    const bool floats = buffer.role != Role::Scratch && buffer.role != Role::State;
    const std::int64_t count = std::min<std::int64_t>(buffer.size.value / (floats ? 4 : 1),
                                                      std::numeric_limits<std::int32_t>::max());
    return {.name = buffer.name,
            .type = floats ? ElementType::Float32 : ElementType::UInt8,
            .shape = {static_cast<std::int32_t>(count)}};
}

}  // namespace

Execution::Execution(PlanPtr plan, const ExecutionOptions& options) {
    const ModelPtr model = plan->schedule.model;
    require(model != nullptr, "a plan can run only together with its model");
    within(model->name, [&] { machine_ = std::make_unique<Machine>(std::move(plan), options); });
}

Execution::Execution(Execution&&) noexcept = default;
Execution& Execution::operator=(Execution&&) noexcept = default;
Execution::~Execution() = default;

const Plan& Execution::plan() const {
    return *machine_->plan;
}

Tensor Execution::inputTensor(std::size_t index) const {
    requirePosition(plan(), "input", index, machine_->feed.targetPosition());
    return machine_->feed.describe(index);
}

Tensor Execution::targetTensor() const {
    requireTrainingPlan(plan(), "a target");
    return machine_->feed.describe(machine_->feed.targetPosition());
}

void Execution::setInput(std::size_t index, ConstData data) {
    requirePosition(plan(), "input", index, machine_->feed.targetPosition());
    machine_->feed.set(index, data);
    machine_->refillIfAtStart();
}

ConstData Execution::input(std::size_t index) const {
    requirePosition(plan(), "input", index, machine_->feed.targetPosition());
    return machine_->feed.valuesOf(index);
}

void Execution::setTarget(ConstData data) {
    requireTrainingPlan(plan(), "a target");
    machine_->feed.set(machine_->feed.targetPosition(), data);
}

void Execution::run(RunKind kind) {
    beginNextRun(kind);
    while (!finished()) {
        machine_->step();
    }
}

void Execution::step() {
    if (!finished()) {
        machine_->saveStart();
        machine_->step();
    }
}

void Execution::stepOver() {
    const std::size_t depth = callStack().size();
    do {
        step();
    } while (callStack().size() > depth);
}

void Execution::runToEnd(const std::function<void(BufferId)>& onResult) {
    std::vector<StepIndex> unreported;
    while (!finished()) {
        step();
        if (!onResult) {
            continue;
        }
        unreported.push_back(lastStep());
        const std::vector<StepIndex> callers = callStack();
        for (; !unreported.empty() && std::ranges::count(callers, unreported.back()) == 0;
             unreported.pop_back()) {
            const Step& done = plan().schedule.steps[unreported.back()];
            for (const Operand& operand : done.operands) {
                if (done.runsForward() && operand.port == Port::Output) {
                    onResult(operand.buffer);
                }
            }
        }
    }
}

void Execution::runTo(StepIndex step, const std::stop_token& stop) {
    if (lastStep() != step && (!step.valid() || trace().calls[step] > 0)) {
        rewind();
    }
    while (lastStep() != step && !finished() && !stop.stop_requested()) {
        this->step();
    }
}

void Execution::stepBack() {
    const std::int64_t wanted = machine_->stepsRun - 1;
    rewind();
    while (machine_->stepsRun < wanted && !finished()) {
        step();
    }
}

void Execution::rewind() {
    machine_->rewind();
}

void Execution::beginNextRun(RunKind kind) {
    machine_->beginRun();
    machine_->onlyEvaluates = kind == RunKind::Evaluation;
}

void Execution::reset() {
    machine_->reset();
}

bool Execution::finished() const {
    return machine_->finished();
}

StepIndex Execution::lastStep() const {
    return machine_->lastStep;
}

StepIndex Execution::nextStep() const {
    return machine_->stack.next();
}

std::vector<StepIndex> Execution::callStack() const {
    return machine_->stack.callers();
}

BufferValue Execution::valueOf(BufferId id) const {
    if (machine_->stepsRun == 0) {
        machine_->fillInputs();
    }
    const RunState& state = machine_->state;
    const Buffer& buffer = state.schedule.buffers[id];
    Tensor tensor = buffer.tensor.valid()         ? state.model.graphs[buffer.graph].tensors[buffer.tensor]
                    : buffer.role == Role::Target ? targetTensor()
                                                  : plainValues(buffer);
    if (buffer.window && tensor.size() > buffer.size) {
        return {std::move(tensor), state.memory.readable(id, buffer.size), buffer.window->start};
    }
    if (buffer.storage != Storage::Dynamic && tensor.size() > buffer.size) {
        tensor = plainValues(buffer);
    }
    const bool there = tensor.size() <= state.memory.reach(id);
    const ConstData data = there ? state.memory.readable(id, tensor.size()) : ConstData();
    return {std::move(tensor), data};
}

Array Execution::output(std::size_t index) const {
    RunState& state = machine_->state;
    const Schedule& schedule = state.schedule;
    const std::vector<TensorIndex>& outputs = state.model.graphs[schedule.entry].outputs;
    requirePosition(plan(), "output", index, outputs.size());
    require(finished() && !schedule.passes.empty(), "{}: the run has not finished", state.model.name);
    if (schedule.training) {
        return machine_->trainingOutputs.at(index);
    }
    const Slot slot = state.slot(schedule.entry, outputs[index],
                                 schedule.routines[schedule.passes.back()].outputs.at(index));
    const ConstData data = state.read(slot);
    return {slot.tensor->type, slot.tensor->shape, {data.begin(), data.end()}};
}

const Trace& Execution::trace() const {
    machine_->trace.dynamicSizes = machine_->state.memory.dynamicSizes();
    return machine_->trace;
}

Bytes Execution::hostScratch() const {
    return machine_->state.hostScratch();
}

const std::vector<ReadFault>& Execution::faults() const {
    static const std::vector<ReadFault> none;
    return machine_->state.tracker ? machine_->state.tracker->faults() : none;
}

std::vector<WrittenRange> Execution::writtenRanges(ArenaIndex arena) const {
    if (machine_->stepsRun == 0) {
        machine_->fillInputs();
    }
    return machine_->state.tracker ? machine_->state.tracker->ranges(arena) : std::vector<WrittenRange>();
}

void Execution::train() {
    requireTrainingPlan(plan(), "training");
    run();
}

float Execution::loss() const {
    requireTrainingPlan(plan(), "a loss");
    return static_cast<float>(machine_->lossSum * plan().schedule.training->lossScale);
}

std::vector<Execution::Trainable> Execution::trainables() {
    requireTrainingPlan(plan(), "a list of trainable tensors");
    return trainablesOf(machine_->state);
}

std::int64_t Execution::stepsTrained() const {
    return machine_->stepsTrained;
}

void Execution::setStepsTrained(std::int64_t count) {
    requireTrainingPlan(plan(), "a step count");
    machine_->stepsTrained = count;
}

}  // namespace arenascope
