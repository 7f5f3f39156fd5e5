#include "core/planning/runtimes/onert_micro/kernel_records.h"

#include "core/ir/array.h"

namespace arenascope::onert_micro {
namespace {

constexpr Bytes wordSize{4};
constexpr Bytes doubleSize{8};
constexpr Bytes reductionNodeSize{12};
constexpr Bytes quantizationObjectSize{12};
constexpr Bytes setNodeSize{20};

/// At 20 bytes each these fill 4 MB, more than a microcontroller has. Further nodes are one block here.
constexpr std::int64_t mostReplayedNodes = 200'000;
/// A node's chunk, and its share of the old and the new array of buckets while the map grows.
constexpr Bytes mostBytesPerNode{40};

constexpr RecordKind channelScales{"channel scales",
                                   "The int8 kernel works out each channel's scale anew in every run."};
constexpr RecordKind operandList{"operand list", "CONCATENATION lists its inputs in every run."};
constexpr RecordKind reductionSetUp{"reduction set-up", "A reduction copies its axes and scales."};
constexpr RecordKind reductionNode{
    "reduction map", "The runtime's reductions keep a hash map with a node for each element of the output."};

bool isReduction(OpCode code) {
    return code == OpCode::MEAN || code == OpCode::SUM || code == OpCode::REDUCE_MAX ||
           code == OpCode::REDUCE_PROD;
}

const Tensor* inputAt(const Graph& graph, const Operator& op, std::size_t slot) {
    return slot < op.inputs.size() && op.inputs[slot].valid() ? &graph.tensors[op.inputs[slot]] : nullptr;
}

std::int64_t outputElements(const Graph& graph, const Operator& op) {
    return !op.outputs.empty() && op.outputs[0].valid() ? graph.tensors[op.outputs[0]].elements() : 0;
}

void replayReduction(WatchedMalloc& heap, OpCode code, const Tensor& input, const Tensor& axes,
                     std::int64_t outputs) {
    std::vector<Chunk> blocks{heap.take(wordSize * axes.elements(), reductionSetUp)};
    if (input.type == ElementType::Int8) {
        blocks.push_back(heap.take(quantizationObjectSize, reductionSetUp));
        blocks.push_back(heap.take(quantizationObjectSize, reductionSetUp));
    }
    bool usesMaps = true;
    if (code == OpCode::MEAN) {
        std::vector set{heap.take(setNodeSize, reductionSetUp), heap.take(setNodeSize, reductionSetUp)};
        heap.free(set);
        std::vector<double> values = storedValues(axes.type, axes.data);
        std::ranges::sort(values);
        usesMaps = input.rank() != 4 || values != std::vector<double>{1, 2};
    }
    if (usesMaps) {
        std::vector<SimulatedMap> maps;
        for (const std::int64_t keys : {outputs, axes.elements(), std::int64_t{input.rank()}}) {
            maps.emplace_back(heap, reductionNodeSize, reductionNode)
                .addKeys(std::min(keys, mostReplayedNodes));
            if (keys > mostReplayedNodes) {
                blocks.push_back(heap.take(mostBytesPerNode * (keys - mostReplayedNodes), reductionNode));
            }
        }
        std::ranges::for_each(maps, &SimulatedMap::destroy);
    }
    heap.free(blocks);
}

}  // namespace

void replayKernelRecords(WatchedMalloc& heap, const Graph& graph, const Operator& op) {
    const Tensor* input = inputAt(graph, op, 0);
    const Tensor* second = inputAt(graph, op, 1);
    std::vector<Chunk> blocks;
    if (op.code == OpCode::CONCATENATION) {
        const Bytes size = wordSize * std::ssize(op.inputs);
        blocks = {heap.take(size, operandList), heap.take(size, operandList)};
    } else if (input == nullptr || second == nullptr) {
        return;
    } else if (isReduction(op.code)) {
        replayReduction(heap, op.code, *input, *second, outputElements(graph, op));
    } else if ((op.code == OpCode::CONV_2D || op.code == OpCode::DEPTHWISE_CONV_2D) &&
               input->type == ElementType::Int8 && second->quantization.present()) {
        for (const Bytes each : {doubleSize, wordSize, wordSize}) {
            blocks.push_back(heap.take(each * std::ssize(second->quantization.scales), channelScales));
        }
    }
    heap.free(blocks);
}

bool areKernelRecordsProved(const Graph& graph, const Operator& op) {
    return op.code != OpCode::GRU && op.code != OpCode::REDUCE_PROD &&
           (!isReduction(op.code) || outputElements(graph, op) <= mostReplayedNodes);
}

}  // namespace arenascope::onert_micro
