#include "core/rewrite/tile/tiling_writer.h"

namespace arenascope::tiling {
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
    TiledModel result{.searchedInstructions = tiling.cost.instructions,
                      .expectedGrowth = Bytes(tiling.cost.addedFlash)};
    std::vector<OperatorIndex> order;
    for (const Call& call : graph.calls) {
        order.push_back(writer.write(graph, call, tensors));
        result.sources.add(call.kind == Call::Compute ? network.layers[call.layer].op : OperatorIndex());
    }
    edit.setOrder(std::move(order));
    edit.removeUnusedTensors();
    // The runtime places the tensors of called graphs and all scratch by itself, in the gaps left for them.
    for (const PieceIndex piece : tensors.indexes()) {
        if (tensors[piece].valid()) {
            edit.setOffset(tensors[piece], Bytes(tiling.offsets[piece.value]));
        }
    }
    // One SDK's fault depends on the alignment within the tail, which the record of an empty tensor shifts.
    constexpr int alignments = 4;
    for (int attempt = 0; attempt < alignments; ++attempt) {
        result.model = edit.apply();
        if (!bench.faults().isWorsenedBy(*result.model)) {
            return result;
        }
        edit.addTensor({.name = "spacer", .type = ElementType::Int8, .shape = {0}});
    }
    return std::nullopt;
}

}  // namespace arenascope::tiling
