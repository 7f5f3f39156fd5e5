#include "core/planning/runtimes/onert_micro/forward.h"

#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/onert_micro/kernels.h"

namespace arenascope::onert_micro {

ForwardRunner::ForwardRunner(ScheduleBuilder& builder, Heap& heap, RunLayout& layout)
    : builder_(builder), schedule_(builder.schedule()), heap_(heap), layout_(layout) {
    const bool keepInput = schedule_.options.runtime.keepInput;
    const std::optional<TrainedRange>& range = layout.range;
    for (const GraphIndex index : schedule_.model->graphs.indexes()) {
        const Graph& graph = schedule_.model->graphs[index];
        layout.inPlace.add(range ? IndexedVector<OperatorIndex, bool>(graph.operators.size())
                                 : inPlaceOperators(graph));
        layout.forwardLists.add(range && index == schedule_.entry
                                    ? trainingForwardLists(graph, keepInput, *range)
                                    : inferenceLists(graph, keepInput, layout.inPlace.back()));
    }
    schedule_.lists[Phase::Forward] = layout.forwardLists[schedule_.entry];
}

GraphCall ForwardRunner::addPass() {
    const RoutineIndex pass = layout_.calls.nextIndex();
    std::ranges::move(builder_.addForwardPass(), std::back_inserter(layout_.calls));
    runCall(pass);
    return layout_.calls[pass];
}

BufferId ForwardRunner::historyOf(OperatorIndex op) const {
    return histories_.contains(op) ? histories_.at(op) : BufferId();
}

void ForwardRunner::runCall(RoutineIndex index) {
    const GraphCall& call = layout_.calls[index];
    const Routine& routine = schedule_.routines[index];
    const SlotLists& lists = layout_.forwardLists[call.graph];
    for (const BufferId input : routine.inputs) {
        heap_.allocate(input, input.valid() ? builder_[input].first : StepIndex());
    }
    for (const OperatorIndex op : call.steps.indexes()) {
        const auto [step, past] = call.steps[op];
        for (const TensorIndex tensor : lists.alloc[op.value]) {
            heap_.allocate(call.buffers[tensor], step);
        }
        if (layout_.inPlace[call.graph][op]) {
            runInPlace(call, op);
        }
        const std::vector<BufferId> scratch = allocateScratch(call, op);
        for (const RoutineIndex child : schedule_.steps[step].children) {
            runCall(child);
        }
        for (const BufferId block : scratch) {
            heap_.release(block, past - 1);
        }
        for (const TensorIndex tensor : lists.free[op.value]) {
            heap_.release(call.buffers[tensor], past - 1);
        }
    }
    if (index != schedule_.passes.back()) {
        for (const BufferId leftOver : call.buffers) {
            heap_.release(leftOver, routine.steps.past - 1);
        }
    }
}

void ForwardRunner::runInPlace(const GraphCall& call, OperatorIndex index) {
    const Graph& graph = schedule_.model->graphs[call.graph];
    const Operator& op = graph.operators[index];
    const std::vector<BufferId> inputs = distinctBuffers(variableInputs(graph, op), call.buffers);
    const BufferId output = call.buffers[op.outputs.front()];
    if (!output.valid() || builder_[output].storage != Storage::Transient) {
        return;
    }
    if (inputs.empty()) {
        builder_[output].storage = Storage::Missing;
        builder_[output].rule =
            "onert-micro runs its operator in place, but that reads only constants, so there is no input "
            "block to reuse.";
        return;
    }
    if (!heap_.holds(inputs.front())) {
        heap_.allocate(output, call.steps[index].first);
        return;
    }
    heap_.handOver(inputs.front(), output, call.steps[index].first);
    if (schedule_.options.runtime.keepInput && builder_[inputs.front()].role == Role::Input) {
        overwrittenInputs_.push_back(inputs.front());
    }
    for (const BufferId other : std::span(inputs).subspan(1)) {
        builder_[other].rule = "Its last reader works in place, and frees none of its inputs.";
        leaked_.push_back(other);
    }
}

std::vector<BufferId> ForwardRunner::allocateScratch(const GraphCall& call, OperatorIndex op) {
    const Graph& graph = schedule_.model->graphs[call.graph];
    const Operands operands = operandsOf(graph, graph.operators[op]);
    const StepIndex step = call.steps[op].first;
    const auto allocate = [&](const ScratchRequest& request) {
        const BufferId block = builder_.addScratch(step, request.size, request.purpose);
        heap_.allocate(block, step);
        return block;
    };
    if (layout_.range && call.graph == schedule_.entry && op >= layout_.range->first &&
        operands.op->code == OpCode::GRU) {
        histories_[op] = allocate(gruHistoryOf(operands));
    }
    std::vector<ScratchRequest> requests = forwardScratchOf(operands);
    if (const auto size = builder_.userScratch(call.graph, op)) {
        requests.push_back({"--scratch", *size});
    }
    std::vector<BufferId> blocks(requests.size());
    std::ranges::transform(requests, blocks.begin(), allocate);
    return blocks;
}

void ForwardRunner::addFindings() {
    reportBuffers(
        schedule_, Level::Warning, FindingKind::NeverReleased, leaked_,
        "An in-place operator takes over its first input and never releases its second: {keys} hold "
        "{size} to the end of the run.");
    reportBuffers(schedule_, Level::Warning, FindingKind::InputNotKept, overwrittenInputs_,
                  sentence("In spite of {}, an in-place operator takes over the block of {{keys}}, and it is "
                           "released later.",
                           mention("keep-input")));
}

}  // namespace arenascope::onert_micro
