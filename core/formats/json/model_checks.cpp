#include <algorithm>

#include "core/formats/json/schedule_checks.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

const Graph& savedGraph(const Schedule& schedule, GraphIndex graph) {
    require(schedule.model->graphs.has(graph), "the model has no subgraph {}", graph);
    return schedule.model->graphs[graph];
}

void requireRoomFor(const Schedule& schedule, BufferId id, const Tensor& tensor) {
    const Buffer& buffer = schedule.buffers[id];
    if (tensor.dynamic || buffer.storage == Storage::Dynamic || buffer.storage == Storage::Constant) {
        return;
    }
    if (buffer.size < tensor.size()) {
        fail("buffer {} has {} bytes, but {} needs {}", id, buffer.size, tensor.description(), tensor.size());
    }
}

void checkBufferTensor(const Schedule& schedule, BufferId id) {
    const Buffer& buffer = schedule.buffers[id];
    const Graph& graph = savedGraph(schedule, buffer.graph);
    require(!buffer.tensor.valid() || graph.tensors.has(buffer.tensor), "the model has no tensor {}",
            buffer.tensor);
    const Tensor* tensor = schedule.tensorOf(id);
    if (buffer.storage == Storage::Constant) {
        require(schedule.tensorOf(schedule.rootOf(id)) != nullptr, "it is constant, but holds no tensor");
    }
    // The gradient and the moments of a half-trained weight are smaller than the weight.
    if (tensor != nullptr && buffer.role != Role::Gradient && buffer.role != Role::OptimizerState &&
        buffer.role != Role::Scratch && !buffer.window) {
        requireRoomFor(schedule, id, *tensor);
    }
}

/// Inputs and outputs must be the operator's own tensors; a gradient only needs room for one.
void checkOperand(const Schedule& schedule, const Step& step, const Operand& operand) {
    const bool ofInput = operand.port == Port::Input || operand.port == Port::InputGradient;
    if (!ofInput && operand.port != Port::Output && operand.port != Port::OutputGradient) {
        return;
    }
    const Graph& graph = schedule.model->graphs[step.graph];
    const auto& tensors = ofInput ? graph.operators[step.op].inputs : graph.operators[step.op].outputs;
    require(operand.slot < std::ssize(tensors) && tensors[operand.slot].valid(), "its operator has no {} {}",
            nameOf(operand.port), operand.slot);
    const TensorIndex tensor = tensors[operand.slot];
    const Buffer& buffer = schedule.buffers[operand.buffer];
    if (operand.port == Port::Input || operand.port == Port::Output) {
        // A window also stands for the reshaped forms of its tensor.
        require(buffer.graph == step.graph && (buffer.tensor == tensor || buffer.window),
                "its {} {} is tensor {}, which buffer {} does not hold", nameOf(operand.port), operand.slot,
                tensor, operand.buffer);
    }
    if (step.part == TrainedPart::All || !graph.tensors[tensor].isConstant()) {
        requireRoomFor(schedule, operand.buffer, graph.tensors[tensor]);
    }
}

void requireOperands(const Graph& graph, const Step& step, Port port,
                     const std::vector<TensorIndex>& tensors) {
    std::vector<bool> bound(tensors.size());
    for (const Operand& operand : step.operands) {
        if (operand.port == port) {
            bound[operand.slot] = true;
        }
    }
    for (std::size_t slot = 0; slot < tensors.size(); ++slot) {
        const Tensor* tensor = tensors[slot].valid() ? &graph.tensors[tensors[slot]] : nullptr;
        require(bound[slot] || tensor == nullptr || tensor->isConstant() || tensor->size() == 0_B,
                "it has no buffer for {} {}", nameOf(port), slot);
    }
}

void checkStepOperator(const Schedule& schedule, const Step& step) {
    const Graph& graph = savedGraph(schedule, step.graph);
    const bool forward = step.phase == Phase::Forward || step.phase == Phase::Recompute;
    require(schedule.training || step.phase == Phase::Forward, "it trains, but the plan is for inference");
    if (!step.op.valid()) {
        require(step.children.empty(), "it calls a routine, but has no operator");
        return;
    }
    require(graph.operators.has(step.op), "the model has no operator {}", step.op);
    // The operands of a step on rows are checked as it runs.
    if (step.rows || (!forward && step.phase != Phase::Backward)) {
        return;
    }
    const Operator& op = graph.operators[step.op];
    for (const Operand& operand : step.operands) {
        checkOperand(schedule, step, operand);
    }
    std::vector<GraphIndex> called;
    called.reserve(step.children.size());
    for (const RoutineIndex child : step.children) {
        called.push_back(schedule.routines[child].graph);
    }
    require(called == (forward ? op.children() : std::vector<GraphIndex>()),
            "it calls other subgraphs than its operator does");
    if (forward) {
        require(op.code == OpCode::CUSTOM || step.type == op.typeName(),
                "it is a {}, but operator {} is a {}", step.type, step.op, op.typeName());
        requireOperands(graph, step, Port::Input, op.inputs);
        requireOperands(graph, step, Port::Output, op.outputs);
    }
}

void checkRoutineGraph(const Schedule& schedule, const Routine& routine) {
    const Graph& graph = savedGraph(schedule, routine.graph);
    for (const auto& [buffers, tensors] :
         {std::tie(routine.inputs, graph.inputs), std::tie(routine.outputs, graph.outputs)}) {
        require(buffers.empty() || buffers.size() == tensors.size(),
                "it has other inputs or outputs than subgraph {}", routine.graph);
        for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
            if (buffers[slot].valid()) {
                requireRoomFor(schedule, buffers[slot], graph.tensors[tensors[slot]]);
            }
        }
    }
}

void requireEveryOperatorRuns(const Schedule& schedule) {
    IndexedVector<OperatorIndex, bool> runs(schedule.model->graphs[schedule.entry].operators.size());
    for (const Step& step : schedule.steps) {
        if (step.phase == Phase::Forward && step.graph == schedule.entry && step.op.valid()) {
            runs[step.op] = true;
        }
    }
    const auto missing = std::find(runs.begin(), runs.end(), false);
    require(missing == runs.end() || traitsOf(schedule.options).generatesCode, "no step runs operator {}",
            missing - runs.begin());
    require(!schedule.passes.empty(), "it has no pass");
}

}  // namespace

void requireFitsModel(const Schedule& schedule) {
    checkEach(schedule.buffers, "buffer",
              [&](BufferId id, const Buffer&) { checkBufferTensor(schedule, id); });
    checkEach(schedule.steps, "step",
              [&](StepIndex, const Step& each) { checkStepOperator(schedule, each); });
    checkEach(schedule.routines, "routine",
              [&](RoutineIndex, const Routine& each) { checkRoutineGraph(schedule, each); });
    requireEveryOperatorRuns(schedule);
}

}  // namespace arenascope
