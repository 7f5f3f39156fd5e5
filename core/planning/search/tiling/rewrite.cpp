#include "core/planning/search/tiling/rewrite.h"

#include <limits>

#include "core/base/error.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/offline_plan.h"

namespace arenascope::tiling {
namespace {

/// The runtime places the tensors of called graphs and all scratch by itself, in the gaps left for them.
std::vector<std::int32_t> offlinePlanOf(const Model& original, const IndexMap& map, const Tiling& tiling,
                                        const IndexedVector<PieceIndex, TensorIndex>& tensors) {
    require(tiling.head <= std::numeric_limits<std::int32_t>::max(),
            "{}: an offline plan cannot address an arena of {}", original.name,
            roundedSize(Bytes(tiling.head)));
    auto count = static_cast<std::size_t>(std::ranges::count_if(map.tensors, &TensorIndex::valid));
    for (const Graph& graph : std::span(original.graphs).subspan(1)) {
        count += graph.tensors.size();
    }
    std::vector<std::int32_t> words{0, static_cast<std::int32_t>(original.graphs.size()),
                                    static_cast<std::int32_t>(count)};
    constexpr std::int32_t leftToTheRuntime = -1;
    words.resize(tflm::offlineHeaderWords + count, leftToTheRuntime);
    for (const PieceIndex piece : tensors.indexes()) {
        if (tensors[piece].valid()) {
            words[tflm::offlineHeaderWords + map.tensors[tensors[piece]].value] =
                static_cast<std::int32_t>(tiling.offsets[piece.value]);
        }
    }
    return words;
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
    const std::vector<std::int32_t> plan = offlinePlanOf(*network.model, map, tiling, tensors);
    edit.setMetadata(offlinePlanName, std::as_bytes(std::span(plan)));
    result.model = edit.apply().model;
    return result;
}

}  // namespace arenascope::tiling
