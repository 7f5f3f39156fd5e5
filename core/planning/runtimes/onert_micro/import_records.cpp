#include "core/planning/runtimes/onert_micro/import_records.h"

#include <set>

#include "core/planning/runtimes/onert_micro/backward.h"

namespace arenascope::onert_micro {
namespace {

// The sizes of the runtime's types on a 32-bit CPU.
constexpr Bytes graphObjectSize{128};
constexpr Bytes lifetimeNodeSize{28};
constexpr Bytes slotSize{12};
constexpr Bytes tensorIdSize{2};
constexpr Bytes smallNodeSize{8};
constexpr Bytes halfShapeNodeSize{40};
constexpr Bytes sgdObjectSize{28};
constexpr Bytes adamObjectSize{84};

constexpr RecordKind graphObject{"graph object", "The runtime keeps an object for each subgraph and pass."};
constexpr RecordKind inPlaceNode{"in-place mark", "The runtime keeps a node for each in-place operator."};
constexpr RecordKind configNode{"config node",
                                "The runtime copies the list of trained operators into a map."};
constexpr RecordKind lifetimeNode{
    "lifetime", "The runtime needs it while it works out what to allocate and to free at each operator."};
constexpr RecordKind slotList{"lists", "The runtime keeps what to allocate and to free at each operator."};
constexpr RecordKind halfNode{
    "half weight", "The runtime records the weights of which it trains only the upper or the lower half."};
constexpr RecordKind optimizerObject{"optimizer", "The object of the runtime's optimizer."};
constexpr RecordKind sampleNode{"sample pointer", "The runtime keeps the address of each input and target."};

std::int64_t countTensorsIn(const SlotLists& lists) {
    std::set<TensorIndex> tensors;
    for (const auto* list : {&lists.alloc, &lists.free}) {
        for (const std::vector<TensorIndex>& slot : *list) {
            tensors.insert(slot.begin(), slot.end());
        }
    }
    return std::ssize(tensors);
}

std::int64_t countPlannedTensors(const Graph& graph, bool keepInput) {
    std::vector<TensorIndex> tensors = keepInput ? std::vector<TensorIndex>() : graph.inputs;
    for (const Operator& op : graph.operators) {
        tensors.insert(tensors.end(), op.outputs.begin(), op.outputs.end());
    }
    return std::ssize(distinctOperands(tensors));
}

void takeLifetimes(WatchedMalloc& heap, std::int64_t count, std::vector<Chunk>& lifetimes) {
    for (std::int64_t taken = 0; taken < count; ++taken) {
        lifetimes.push_back(heap.take(lifetimeNodeSize, lifetimeNode));
    }
}

/// Tensor by tensor, each is appended to its `alloc` slot and then to its `free` slot.
void fillLists(WatchedMalloc& heap, const SlotLists& lists) {
    std::vector<std::pair<TensorIndex, std::size_t>> entries;
    std::size_t slots = 0;
    for (const auto* list : {&lists.alloc, &lists.free}) {
        if (!list->empty()) {
            heap.take(slotSize * std::ssize(*list), slotList);
        }
        for (const std::vector<TensorIndex>& slot : *list) {
            for (const TensorIndex tensor : slot) {
                entries.emplace_back(tensor, slots);
            }
            ++slots;
        }
    }
    std::ranges::sort(entries);
    std::vector<SimulatedVector> vectors(slots);
    for (const auto& [tensor, slot] : entries) {
        vectors[slot].append(heap, tensorIdSize, slotList);
    }
}

void importForward(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout, GraphIndex graph) {
    SimulatedMap(heap, smallNodeSize, inPlaceNode)
        .addKeys(std::count(layout.inPlace[graph].begin(), layout.inPlace[graph].end(), true));
    SimulatedMap config = makeConfigMap(heap, layout);
    std::vector<Chunk> lifetimes;
    takeLifetimes(heap,
                  countPlannedTensors(schedule.model->graphs[graph], schedule.options.runtime.keepInput),
                  lifetimes);
    fillLists(heap, layout.forwardLists[graph]);
    heap.free(lifetimes);
    config.destroy();
}

void importBackward(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout) {
    const SlotLists& lists = schedule.lists.at(Phase::Backward);
    const std::int64_t outputs = std::ssize(distinctOperands(schedule.model->graphs[schedule.entry].outputs));
    heap.take(graphObjectSize, graphObject);
    std::vector<Chunk> lifetimes;
    takeLifetimes(heap, outputs, lifetimes);
    SimulatedMap config = makeConfigMap(heap, layout);
    takeLifetimes(heap, countTensorsIn(lists) - outputs, lifetimes);
    fillLists(heap, lists);
    heap.free(lifetimes);
    config.destroy();
}

void allocateTrainingRecords(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout,
                             const TrainedRange& range) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    SimulatedMap config = makeConfigMap(heap, layout);
    SimulatedMap halfShapes(heap, halfShapeNodeSize, halfNode);
    SimulatedMap halfKinds(heap, smallNodeSize, halfNode);
    for (const auto& [op, part] : range.config) {
        if (isHalf(rowsTrained(graph, range, op))) {
            halfShapes.addKeys(1);
            halfKinds.addKeys(1);
        }
    }
    config.destroy();
    const bool isAdam = schedule.options.training.optimizer == Optimizer::Adam;
    heap.take(isAdam ? adamObjectSize : sgdObjectSize, optimizerObject);
    constexpr Bytes pointerNodeSize{12};
    SimulatedMap(heap, pointerNodeSize, sampleNode).addKeys(std::ssize(graph.inputs));
    SimulatedMap(heap, pointerNodeSize, sampleNode).addKeys(std::ssize(graph.outputs));
}

}  // namespace

SimulatedMap makeConfigMap(WatchedMalloc& heap, const RunLayout& layout) {
    SimulatedMap map(heap, smallNodeSize, configNode);
    map.addKeys(layout.range ? std::ssize(layout.range->config) : 0);
    return map;
}

void replayImport(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout) {
    heap.take(graphObjectSize * std::ssize(schedule.model->graphs), graphObject);
    for (const GraphIndex graph : schedule.model->graphs.indexes()) {
        importForward(heap, schedule, layout, graph);
    }
    if (layout.range) {
        importBackward(heap, schedule, layout);
        allocateTrainingRecords(heap, schedule, layout, *layout.range);
    }
}

}  // namespace arenascope::onert_micro
