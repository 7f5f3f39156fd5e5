#include "core/planning/runtimes/onert_micro/runtime_replay.h"

#include "core/planning/runtimes/onert_micro/import_records.h"
#include "core/planning/runtimes/onert_micro/kernel_records.h"

namespace arenascope::onert_micro {
namespace {

constexpr Bytes listedIndexSize{4};
constexpr std::size_t gruStateSlot = 5;

constexpr RecordKind valueNode{"map node",
                               "The runtime finds each tensor's block through a node of a hash map."};
constexpr RecordKind gradientNode{"gradient node",
                                  "The runtime finds each gradient's block through a node of a hash map."};
constexpr RecordKind optimizerNode{"optimizer node",
                                   "The optimizer finds each of its blocks through a node of a hash map."};
constexpr RecordKind inputList{"input list",
                               "The runtime lists an operator's inputs before it calls the kernel."};

}  // namespace

RuntimeReplay::RuntimeReplay(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout)
    : heap_(heap),
      schedule_(schedule),
      layout_(layout),
      entry_(schedule.model->graphs[schedule.entry]),
      gradients_(heap, entry_.tensors.size(), gradientNode),
      accumulators_(heap, entry_.tensors.size(), optimizerNode),
      moments_{accumulators_, accumulators_} {
    for (const Graph& graph : schedule.model->graphs) {
        values_.emplace_back(heap, graph.tensors.size(), valueNode);
    }
    if (schedule.training && schedule.training->optimizer == Optimizer::Adam) {
        gradientOrder_.emplace();
    }
}

std::int32_t RuntimeReplay::runUntilSteady() {
    for (std::int32_t runs = 0;; ++runs) {
        const Bytes top = heap_.malloc.top();
        run();
        // The first run leaves hash buckets and Adam's moments on the heap, so later runs differ from it.
        if (heap_.malloc.hasFailed() || (runs > 0 && heap_.malloc.top() == top)) {
            return runs;
        }
    }
}

void RuntimeReplay::run() {
    const RoutineIndex first = schedule_.passes.front();
    if (!layout_.range) {
        runGraph(first);
        values_[schedule_.entry].releaseAll();
        return;
    }
    runSample(first, true);
    if (layout_.gradients.size() > 1) {
        const RoutineIndex later = schedule_.passes[1];
        Bytes top;
        for (std::int32_t sample = 0; sample < schedule_.routines[later].repeats && top != heap_.malloc.top();
             ++sample) {
            top = heap_.malloc.top();
            runSample(later, false);
        }
    }
    heap_.enter(schedule_.steps.nextIndex() - 1);
    accumulators_.releaseAll();
}

void RuntimeReplay::allocate(TensorMap& map, GraphIndex graph, TensorIndex tensor, BufferId buffer) {
    const Tensor& described = schedule_.model->graphs[graph].tensors[tensor];
    if (buffer.valid() && schedule_.buffers[buffer].arena.valid()) {
        map.allocate(tensor, schedule_.buffers[buffer].size, buffer);
    } else if (!described.dynamic) {
        map.allocate(tensor, described.size(), BufferId());
    }
}

void RuntimeReplay::runGraph(RoutineIndex routine) {
    const GraphCall& call = layout_.calls[routine];
    heap_.enter(schedule_.routines[routine].steps.first);
    for (const TensorIndex input : schedule_.model->graphs[call.graph].inputs) {
        allocate(values_[call.graph], call.graph, input, call.buffers[input]);
    }
    for (const OperatorIndex op : call.steps.indexes()) {
        runOperator(call, op);
    }
}

Chunk RuntimeReplay::listInputs(const Operator& op, const TensorMap& map) {
    SimulatedVector list;
    for (const TensorIndex input : op.inputs) {
        if (map.has(input)) {
            list.append(heap_, listedIndexSize, inputList);
        }
    }
    return list.block;
}

std::vector<Chunk> RuntimeReplay::takeScratch(StepIndex step) {
    std::vector<Chunk> blocks;
    for (const Operand& operand : schedule_.steps[step].operands) {
        const Buffer& buffer = schedule_.buffers[operand.buffer];
        if (buffer.role == Role::Scratch && buffer.first == step && !isHistory(buffer)) {
            blocks.push_back(heap_.take(buffer.size, BlockUse{.buffer = operand.buffer}));
        }
    }
    return blocks;
}

bool RuntimeReplay::isHistory(const Buffer& scratch) const {
    return schedule_.steps[scratch.first].phase != schedule_.steps[scratch.last].phase;
}

void RuntimeReplay::runOperator(const GraphCall& call, OperatorIndex index) {
    const Graph& graph = schedule_.model->graphs[call.graph];
    const Operator& op = graph.operators[index];
    const SlotLists& lists = layout_.forwardLists[call.graph];
    const auto [step, past] = call.steps[index];
    TensorMap& values = values_[call.graph];
    heap_.enter(step);
    for (const TensorIndex tensor : lists.alloc[index.value]) {
        allocate(values, call.graph, tensor, call.buffers[tensor]);
    }
    Chunk inputs = listInputs(op, values);
    if (layout_.inPlace[call.graph][index]) {
        const TensorIndex output = op.outputs.front();
        const BufferId buffer = call.buffers[output];
        if (buffer.valid() && schedule_.buffers[buffer].aliasOf().valid()) {
            values.rename(variableInputs(graph, op).front(), output);
        } else {
            allocate(values, call.graph, output, buffer);
        }
    }
    heap_.free(inputs);
    std::vector<Chunk> scratch = takeScratch(step);
    // A GRU keeps its history for the backward pass in the map's entry of its state.
    if (const BufferId history = schedule_.steps[step].bufferAt(Port::Scratch);
        op.code == OpCode::GRU && history.valid() && isHistory(schedule_.buffers[history])) {
        allocate(values, call.graph, op.inputs.at(gruStateSlot), history);
    }
    replayKernelRecords(heap_, graph, op);
    runChildren(schedule_.steps[step]);
    heap_.enter(past - 1);
    heap_.free(scratch);
    for (const TensorIndex tensor : lists.free[index.value]) {
        values.release(tensor);
    }
}

void RuntimeReplay::runChildren(const Step& step) {
    for (std::int32_t round = 0; !step.children.empty(); ++round) {
        const Bytes top = heap_.malloc.top();
        for (const RoutineIndex child : step.children) {
            runGraph(child);
            values_[layout_.calls[child].graph].releaseAll();
        }
        // A loop's very first round leaves hash buckets on the heap, so the next round differs from it.
        const bool isFirstEver = loopsRun_.insert(step.children.front()).second;
        const bool grew = heap_.malloc.top() != top;
        dependsOnRounds_ = dependsOnRounds_ || (grew && round > 0);
        if (!grew && !isFirstEver) {
            return;
        }
    }
}

void RuntimeReplay::runSample(RoutineIndex pass, bool isFirst) {
    runGraph(pass);
    runBackward(pass);
    heap_.enter(schedule_.routines[pass].steps.past - 1);
    allocateMoments();
    if (isFirst) {
        accumulators_.takeOver(gradients_);
    }
    values_[schedule_.entry].releaseAll();
    gradients_.releaseAll();
}

void RuntimeReplay::allocateGradient(RoutineIndex pass, TensorIndex tensor) {
    allocate(gradients_, schedule_.entry, tensor, layout_.gradients.at(pass)[tensor]);
    if (gradientOrder_) {
        gradientOrder_->add(tensor);
    }
}

void RuntimeReplay::runBackward(RoutineIndex pass) {
    std::optional<SimulatedMap> config;
    std::size_t slot = 0;
    for (const StepIndex step : schedule_.routines[pass].steps) {
        if (schedule_.steps[step].phase == Phase::Loss) {
            heap_.enter(step);
            for (const TensorIndex output : entry_.outputs) {
                allocateGradient(pass, output);
            }
            config = makeConfigMap(heap_, layout_);
        } else if (schedule_.steps[step].phase == Phase::Backward) {
            heap_.enter(step);
            runBackwardSlot(pass, step, slot++);
        }
    }
    if (config) {
        config->destroy();
    }
}

void RuntimeReplay::runBackwardSlot(RoutineIndex pass, StepIndex step, std::size_t slot) {
    const SlotLists& lists = schedule_.lists.at(Phase::Backward);
    const Operator& op = entry_.operators[schedule_.steps[step].op];
    TensorMap& values = values_[schedule_.entry];
    for (const TensorIndex tensor : lists.alloc[slot]) {
        allocateGradient(pass, tensor);
    }
    // The first trained operator has no input gradient to make, so only a kernel with weights does any work.
    if (slot + 1 < lists.alloc.size() || op.code == OpCode::CONV_2D || op.code == OpCode::FULLY_CONNECTED ||
        op.code == OpCode::GRU) {
        Chunk inputs = op.code == OpCode::RESHAPE ? Chunk() : listInputs(op, values);
        heap_.free(inputs);
        inputs = listInputs(op, gradients_);
        heap_.free(inputs);
    }
    std::vector<Chunk> scratch = takeScratch(step);
    heap_.free(scratch);
    if (op.code == OpCode::GRU) {
        values.release(op.inputs.at(gruStateSlot));
    }
    for (const TensorIndex tensor : lists.free[slot]) {
        gradients_.release(tensor);
        values.release(tensor);
        if (gradientOrder_) {
            gradientOrder_->remove(tensor);
        }
    }
}

void RuntimeReplay::allocateMoments() {
    if (!gradientOrder_) {
        return;
    }
    for (const TensorIndex tensor : *gradientOrder_) {
        for (std::size_t moment = 0; moment < moments_.size(); ++moment) {
            allocate(moments_.at(moment), schedule_.entry, tensor, layout_.moments[tensor].at(moment));
        }
    }
    gradientOrder_.reset();
}

}  // namespace arenascope::onert_micro
