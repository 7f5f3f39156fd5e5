#include "core/rewrite/tile/graph_costs.h"

#include <numeric>

#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/checking/lifetimes.h"
#include "core/planning/runtimes/tflm/allocations.h"
#include "core/rewrite/tile/call_instructions.h"

namespace arenascope::tiling {
namespace {

/// About what each takes of the file; a tensor with its name.
constexpr std::int64_t flashOfCall = 55;
constexpr std::int64_t flashOfTensor = 115;
constexpr std::int64_t flashOfConstant = 80;

std::uint64_t hashOf(std::initializer_list<std::int32_t> numbers) {
    std::uint64_t key = 0;
    for (const std::int32_t number : numbers) {
        constexpr std::uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
        key = (key + static_cast<std::uint32_t>(number) + 1) * oddMultiplier;
        key ^= key >> 29;
    }
    return key;
}

/// The tail, and what planning borrows of the head.
GraphCost replayed(const tflm::ModelNeeds& needs) {
    tflm::Replay replay;
    replay.apply(tflm::allocatorObjects(needs.device, tflm::AllocatorKind::Plain));
    replay.apply(tflm::allocationsOf(needs));
    return {.tail = replay.tail().value, .startUp = (replay.need() - replay.tail()).value};
}

/// The runtime's records grow evenly, so their sizes follow from models that have many of one kind.
constexpr std::int64_t manyRecords = 1600;

std::int64_t startUpOfEach(const tflm::ModelNeeds& least, std::int64_t tflm::ModelNeeds::*count) {
    tflm::ModelNeeds needs = least;
    needs.*count += manyRecords;
    const std::int64_t many = replayed(needs).startUp;
    needs.*count += manyRecords;
    return (replayed(needs).startUp - many + manyRecords / 2) / manyRecords;
}

}  // namespace

GraphCosts::GraphCosts(const Network& network, const Schedule& schedule, bool overlap)
    : network_(network),
      options_{.device = schedule.options.device},
      overlap_(overlap),
      fileInRam_(fileLiesInRam(schedule.options.budget)),
      faults_(*network.model, schedule.options.device.sdk),
      sketch_(network.model),
      writer_(network, sketch_),
      actual_(replayed(tflm::needsOf(*network.model, schedule.options))),
      constants_(std::size_t{1} << 12) {
    Model empty{.graphs = {Graph{}}};
    const tflm::ModelNeeds nothing = tflm::needsOf(empty, options_);
    startUpOfTensor_ = startUpOfEach(nothing, &tflm::ModelNeeds::tensors);
    startUpOfBuffer_ = startUpOfEach(nothing, &tflm::ModelNeeds::headBuffers);
    startUpOfRequest_ = startUpOfEach(nothing, &tflm::ModelNeeds::requests) + startUpOfBuffer_;
    const std::int64_t emptyTail = replayed(nothing).tail;
    empty.graphs[mainGraph].tensors.resize(manyRecords);
    tailOfTensor_ = (replayed(tflm::needsOf(empty, options_)).tail - emptyTail) / manyRecords;
    findOwnScratch(schedule);
}

void GraphCosts::findOwnScratch(const Schedule& schedule) {
    IndexedVector<StepIndex, std::int64_t> calledBytes(schedule.steps.size() + 1);
    IndexedVector<OperatorIndex, std::int64_t> scratch(network_.graph().operators.size());
    for (const Buffer& buffer : schedule.buffers) {
        if (!buffer.arena.valid() || !buffer.first.valid()) {
            continue;
        }
        if (buffer.graph != mainGraph) {
            calledBytes[buffer.first] += buffer.size.value;
            calledBytes[buffer.last + 1] -= buffer.size.value;
        } else if (const OperatorIndex op = schedule.steps[buffer.first].op;
                   !buffer.tensor.valid() && op.valid()) {
            scratch[op] += buffer.size.value;
        }
    }
    std::partial_sum(calledBytes.begin(), calledBytes.end(), calledBytes.begin());
    for (const StepIndex at : schedule.steps.indexes()) {
        if (const Step& step = schedule.steps[at]; step.graph == mainGraph && step.op.valid()) {
            scratch[step.op] += *std::max_element(calledBytes.begin() + at.value,
                                                  calledBytes.begin() + endOfCall(schedule, at).value + 1);
        }
    }
    for (const Layer& layer : network_.layers) {
        const bool asked = layer.kind.has_value();
        ownScratch_.add(scratch[layer.op] -
                        (asked ? askRuntime(network_.graph().operators[layer.op]).scratch : 0));
    }
}

/// TFLite Micro cannot slice a uint8 input. Converted in place, it can be cut like any other at no cost.
bool GraphCosts::mayOverlap(const Operator& op) const {
    return overlap_ || convertsBytes(operandsOf(sketch_.graph(), op));
}

GraphCosts::CallCost GraphCosts::askRuntime(const Operator& op) const {
    Model alone{.name = network_.model->name, .graphs = {Graph{.operators = {op}}}};
    Graph& graph = alone.graphs[mainGraph];
    for (auto* list :
         {&graph.operators[OperatorIndex(0)].inputs, &graph.operators[OperatorIndex(0)].outputs}) {
        for (TensorIndex& tensor : *list) {
            tensor = tensor.valid() ? graph.tensors.add(sketch_.graph().tensors[tensor]) : tensor;
        }
    }
    const tflm::ModelNeeds needs = tflm::needsOf(alone, options_);
    CallCost cost{.requests = needs.requests, .isFaulty = faults_.isWorsenedBy(alone)};
    for (const tflm::Allocation& allocation : tflm::allocationsOf(needs)) {
        if (allocation.area == tflm::Area::Tail &&
            (allocation.op.valid() || allocation.cause == tflm::causes::operatorRecords)) {
            cost.tail += alignUp(allocation.bytes, allocation.alignment).value;
        }
    }
    cost.tail += needs.device.pointerSize.value * needs.requests;
    for (const ScratchRequest& request : needs.graphs[mainGraph].kernels.front().scratch) {
        cost.scratch += network_.aligned(request.size.value);
    }
    const Operands operands = operandsOf(sketch_.graph(), op);
    for (std::size_t slot = 0; slot < cost.distances.size() && mayOverlap(op); ++slot) {
        if (const auto distance = overlapRulesOf(needs.device).distance(operands, slot)) {
            cost.distances[slot] = network_.aligned(distance->value);
        }
    }
    return cost;
}

const GraphCosts::CallCost& GraphCosts::costOf(const StripGraph& graph, const Call& call) {
    std::uint64_t key = hashOf({call.kind});
    if (call.kind == Call::Compute || call.kind == Call::Pad) {
        const StripRows& rows = call.rows;
        const bool whole = !network_.layers[call.layer].kind;
        key = hashOf({call.kind, call.layer.value, rows.read.count(), rows.border, rows.above, rows.below,
                      whole ? 0 : graph.resultOf(call).channels.count()});
    }
    auto& [recentKey, recent] = recent_[key % recent_.size()];
    if (recent != nullptr && recentKey == key) {
        return *recent;
    }
    const auto [known, isNew] = known_.try_emplace(key);
    recentKey = key;
    recent = &known->second;
    if (isNew) {
        IndexedVector<PieceIndex, TensorIndex> tensors(graph.pieces.size());
        const OperatorIndex op = writer_.write(graph, call, tensors);
        const Layer& layer = network_.layers[call.layer];
        if (call.kind != Call::Compute || layer.kind.has_value()) {
            known->second = askRuntime(sketch_[op]);
        } else if (mayOverlap(sketch_[op]) && !layer.keepsItsTurn && layer.outputs.size() == 1) {
            known->second.distances = askRuntime(sketch_[op]).distances;
        }
        known->second.instructions =
            instructionsOfOperator(network_, operandsOf(sketch_.graph(), sketch_[op]));
        if (call.kind == Call::Compute) {
            known->second.scratch += ownScratch_[call.layer];
        } else if (call.kind != Call::Pad) {
            known->second.distances = {-1, -1};  // They differ from one slice or join to the next.
        }
    }
    return known->second;
}

bool GraphCosts::isNewConstant(std::uint64_t key) {
    // In a set that is nearly full, counting a constant twice is better than searching for long.
    constexpr std::size_t mostProbes = 8;
    for (std::size_t probe = 0; probe < mostProbes; ++probe) {
        Seen& seen = constants_[(key + probe) % constants_.size()];
        if (seen.round != round_) {
            seen = {key, round_};
            break;
        }
        if (seen.key == key) {
            return false;
        }
    }
    return true;
}

void GraphCosts::countConstants(const StripGraph& graph, const Call& call, GraphCost& cost) {
    for (const auto& [slot, count, values] : parametersOf(network_, graph, call)) {
        constantCount_ +=
            isNewConstant(hashOf({count, values[0], values[1], values[2], values[3], values[4], values[5]}))
                ? 1
                : 0;
    }
    const std::int64_t weightBytes = network_.layers[call.layer].weightBytes;
    if (weightBytes > 0 && computesGroup(network_, graph, call)) {
        const Piece& made = graph.resultOf(call);
        if (isNewConstant(hashOf({0, call.layer.value, made.channels.begin}))) {
            // A filter and a bias. Those of the first group take the originals' places.
            constantCount_ += made.channels.begin > 0 ? 2 : 0;
            constexpr std::int64_t quantizationOfChannel = 24;
            cost.addedFlash += made.channels.count() *
                               (weightBytes / network_.images[made.tensor].channels + quantizationOfChannel);
        }
    }
}

GraphCost GraphCosts::complete(StripGraph& graph, std::vector<SlabOverlap>& overlaps) {
    ++round_;
    constantCount_ = 0;
    overlaps.clear();
    GraphCost cost = offset_;
    const std::int64_t tensors = std::ssize(graph.pieces);
    for (std::int32_t now = 0; const Call& call : graph.calls) {
        const CallCost& ofCall = costOf(graph, call);
        const Layer& layer = network_.layers[call.layer];
        cost.tail += ofCall.tail;
        cost.hasFaultyCall = cost.hasFaultyCall || ofCall.isFaulty;
        cost.startUp += ofCall.requests * startUpOfRequest_;
        countConstants(graph, call, cost);
        const bool isCopy = call.kind != Call::Compute && call.kind != Call::Pad;
        cost.instructions += isCopy ? instructionsOfCopy(network_, graph, call) : ofCall.instructions;
        if (call.kind == Call::Compute && !layer.kind) {
            cost.multiplyAdds += layer.multiplyAdds;
        } else if (call.kind == Call::Compute && layer.multiplyAdds > 0) {
            const Piece& made = graph.resultOf(call);
            const Image& image = network_.images[made.tensor];
            cost.multiplyAdds += layer.multiplyAdds / image.channels * made.channels.count() *
                                 made.rows.count() / image.height;
        }
        const std::span<const PieceIndex> inputs = graph.inputsOf(call);
        for (std::size_t position = 0; position < inputs.size() && std::ranges::max(ofCall.distances) >= 0;
             ++position) {
            const std::size_t slot = call.kind == Call::Compute ? layer.inputs[position].slot : position;
            const Piece& read = graph.pieces[inputs[position]];
            const bool dies = read.last == now && !(read.isOriginal && network_.images[read.tensor].isOutput);
            if (slot < ofCall.distances.size() && ofCall.distances[slot] >= 0 && dies) {
                overlaps.push_back(
                    {PieceIndex(call.outputs.begin), inputs[position], ofCall.distances[slot]});
            }
        }
        if (ofCall.scratch > 0) {
            const std::uint32_t identity = call.outputs.empty() ? 0 : ~graph.resultOf(call).identity;
            graph.pieces.add({{.bytes = ofCall.scratch, .first = now, .last = now, .identity = identity}});
        }
        ++now;
    }
    cost.tail += (tensors + constantCount_) * tailOfTensor_;
    cost.startUp += (tensors + constantCount_) * startUpOfTensor_ + tensors * startUpOfBuffer_;
    cost.addedFlash +=
        std::ssize(graph.calls) * flashOfCall + tensors * flashOfTensor + constantCount_ * flashOfConstant;
    cost.tail += fileInRam_ ? cost.addedFlash - offset_.addedFlash : 0;
    return cost;
}

void GraphCosts::calibrate(StripGraph& untiled) {
    offset_ = {};
    std::vector<SlabOverlap> overlaps;
    const GraphCost counted = complete(untiled, overlaps);
    offset_ = {.tail = actual_.tail - counted.tail,
               .startUp = actual_.startUp - counted.startUp,
               .addedFlash = -counted.addedFlash};
}

}  // namespace arenascope::tiling
