#include "core/rewrite/tile/workbench.h"

#include "core/base/error.h"

namespace arenascope::tiling {
namespace {

/// Measured against the time of placing one cluster.
constexpr std::int64_t workOfMeasuringPiece = 4;
constexpr std::int64_t workOfPreparingPiece = 3;

/// The sizes that are tried between the peak and the largest head.
constexpr int narrowings = 3;

}  // namespace

Recipe plainRecipe(const Network& network) {
    Recipe recipe;
    for (const LayerIndex layer : network.layers.indexes()) {
        recipe.order.push_back(layer);
        recipe.choices.add({.pads = network.layers[layer].foldedPad.valid()});
    }
    return recipe;
}

Workbench::Workbench(const Network& network, const Schedule& schedule, bool overlap, bool keepsInputs)
    : network(network),
      builder(network),
      costs_(network, schedule, overlap),
      packer_(dice),
      keepsInputs_(keepsInputs) {
    const Recipe plain = plainRecipe(network);
    graph_ = builder.build(plain, {0, static_cast<std::int32_t>(plain.order.size())});
    require(graph_ != nullptr, "{}: a window lies wholly in its padding, so it cannot be tiled",
            network.model->name);
    costs_.calibrate(*graph_);
}

bool Workbench::measure(const Recipe& recipe, Range turns) {
    work_ += std::ssize(recipe.order);
    graph_ = builder.build(recipe, turns);
    if (graph_ == nullptr) {
        return false;
    }
    cost_ = costs_.complete(*graph_, overlaps_);
    slabs_.clear();
    for (const Piece& piece : graph_->pieces) {
        slabs_.emplace_back(piece).isKept =
            keepsInputs_ && piece.isOriginal && network.images[piece.tensor].isInput;
    }
    clusters_.take(slabs_, graph_->calls.size(), overlaps_);
    work_ += workOfMeasuringPiece * std::ssize(graph_->pieces);
    return !cost_.hasFaultyCall;
}

std::optional<Tiling> Workbench::pack(const Recipe& recipe, std::int64_t largestHead,
                                      const planners::PackingHints& hints, std::int32_t tries) {
    std::int64_t head = (largestHead - clusters_.keptBytes) & -network.alignment;
    if (head < clusters_.peak) {
        return std::nullopt;
    }
    work_ += workOfPreparingPiece * std::ssize(graph_->pieces);
    packer_.take(slabs_, clusters_, overlaps_, hints);
    if (!packer_.pack(head, tries)) {
        return std::nullopt;
    }
    std::int64_t tooSmall = clusters_.peak - network.alignment;
    for (int round = 0; round <= narrowings && tooSmall + network.alignment < head; ++round) {
        const std::int64_t size = round == 0 ? clusters_.peak : network.aligned((tooSmall + head) / 2);
        (packer_.pack(size, tries) ? head : tooSmall) = size;
    }

    Tiling tiling{.recipe = recipe, .cost = cost_, .head = head, .hints = packer_.hints()};
    IndexedVector<ClusterIndex, std::int64_t> offsets = packer_.offsets();
    for (const ClusterIndex cluster : offsets.indexes()) {
        if (clusters_.list[cluster].isKept) {
            offsets[cluster] = std::exchange(tiling.head, tiling.head + clusters_.list[cluster].bytes);
        }
    }
    tiling.offsets.reserve(clusters_.places.size());
    for (const auto& [cluster, offset] : clusters_.places) {
        tiling.offsets.push_back(offsets[cluster] + offset);
    }
    return tiling;
}

}  // namespace arenascope::tiling
