#pragma once

#include <array>
#include <utility>

#include "core/planning/planners/clusters.h"
#include "core/planning/planners/dice.h"
#include "core/rewrite/tile/strip_rows.h"

namespace arenascope::tiling {

using PieceIndex = planners::SlabIndex;
using planners::ClusterIndex;
using planners::Clusters;
using planners::Dice;
using planners::SlabOverlap;

/// A tensor of the tiled graph: all of an original tensor, or some of its rows and channels. Its moments are
/// calls, its size is aligned, and a view is tied to its host.
struct Piece : planners::Slab {
    TensorIndex tensor;  ///< Invalid for a call's scratch.
    Range rows;
    Range channels;
    std::int32_t width = 0;
    std::int64_t rowBytes = 0;
    bool isOriginal = false;  ///< It is the original tensor itself, with its name.
    bool isPadded = false;
    PieceIndex latestSlice;  ///< Its slices form a list, so that none is made twice.
    PieceIndex earlierSlice;
};

/// An operator of the tiled graph.
struct Call {
    /// Split takes a view as Slice does, but with SPLIT_V. That is ten times as fast for each element, but
    /// the rows above and below become further outputs, which cost their records in the tail.
    enum Kind : std::int8_t { Compute, Pad, Slice, Split, JoinRows, JoinChannels };

    Kind kind = Compute;
    LayerIndex layer;  ///< The one that it serves.
    Range inputs;      ///< In StripGraph::operands. For Compute they go with Layer::inputs.
    Range outputs;     ///< Piece indexes.
    StripRows rows;    ///< For Compute and Pad.
};

/// The graph that a recipe gives, with the lifetimes of its tensors and with its views, but without offsets.
struct StripGraph {
    IndexedVector<PieceIndex, Piece> pieces;
    std::vector<Call> calls;
    std::vector<PieceIndex> operands;

    [[nodiscard]] std::span<const PieceIndex> inputsOf(const Call& call) const {
        return std::span(operands).subspan(call.inputs.begin, call.inputs.count());
    }
    [[nodiscard]] const Piece& resultOf(const Call& call) const {
        return pieces[PieceIndex(call.outputs.begin)];
    }
};

}  // namespace arenascope::tiling
