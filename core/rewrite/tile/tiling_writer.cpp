#include "core/rewrite/tile/tiling_writer.h"

#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/offline_plan.h"

namespace arenascope::tiling {
namespace {

/// The runtime places the tensors of called graphs and all scratch by itself, in the gaps left for them.
std::string offlinePlanOf(const Model& original, const IndexMap& map, const Tiling& tiling,
                          const IndexedVector<PieceIndex, TensorIndex>& tensors) {
    auto count = static_cast<std::size_t>(std::ranges::count_if(map.tensors, &TensorIndex::valid));
    for (const Graph& graph : std::span(original.graphs).subspan(1)) {
        count += graph.tensors.size();
    }
    std::vector<std::int32_t> offsets(count, tflm::leftToTheRuntime);
    for (const PieceIndex piece : tensors.indexes()) {
        if (tensors[piece].valid()) {
            offsets[map.tensors[tensors[piece]].value] =
                tflm::offlineOffset(original, Bytes(tiling.offsets[piece.value]));
        }
    }
    return tflm::encodedOfflinePlan(original.graphs.size(), offsets);
}

}  // namespace

std::optional<TiledModel> rewritten(Workbench& bench, const Tiling& tiling) {
    const Network& network = bench.network;
    bench.measure(tiling.recipe);
    const StripGraph& graph = bench.graph();
    ModelEdit edit(network.model);
    CallWriter writer(network, edit);
    IndexedVector<PieceIndex, TensorIndex> tensors;
    for (const Piece& piece : graph.pieces) {
        tensors.add(piece.isOriginal ? piece.tensor : TensorIndex());
    }
    TiledModel result{.copyingWork = tiling.cost.copyingWork};
    std::vector<OperatorIndex> order;
    for (const Call& call : graph.calls) {
        order.push_back(writer.write(graph, call, tensors));
        result.sources.add(call.kind == Call::Compute ? network.layers[call.layer].op : OperatorIndex());
    }
    edit.setOrder(std::move(order));
    edit.removeUnusedTensors();
    const IndexMap map = edit.indexMap();
    for (const TensorIndex tensor : network.graph().tensors.indexes()) {
        if (network.graph().tensors[tensor].lookupTable && map.tensors[tensor] != tensor) {
            return std::nullopt;
        }
    }
    // One SDK's fault depends on the alignment within the tail, which the record of an empty tensor shifts.
    constexpr int alignments = 4;
    for (int attempt = 0; attempt < alignments; ++attempt) {
        const std::string plan = offlinePlanOf(*network.model, edit.indexMap(), tiling, tensors);
        edit.setMetadata(offlinePlanName, asData(plan));
        result.model = edit.apply().model;
        if (!bench.faults().isWorsenedBy(*result.model)) {
            return result;
        }
        edit.addTensor({.name = "spacer", .type = ElementType::Int8, .shape = {0}});
    }
    return std::nullopt;
}

}  // namespace arenascope::tiling
