#pragma once

#include <array>
#include <utility>

#include "core/rewrite/tile/strip_rows.h"

namespace arenascope::tiling {

using PieceIndex = Index<struct PieceTag>;

/// A tensor of the tiled graph: all of an original tensor, or some of its rows and channels.
struct Piece {
    TensorIndex tensor;  ///< Invalid for a call's scratch.
    Range rows;
    Range channels;
    std::int32_t width = 0;
    std::int64_t rowBytes = 0;
    std::int64_t bytes = 0;  ///< Aligned.
    std::int32_t first = 0;  ///< The calls during which it is alive, both included.
    std::int32_t last = 0;
    bool isOriginal = false;  ///< It is the original tensor itself, with its name.
    bool isPadded = false;
    bool isLeftOver = false;     ///< An output of Split that nothing reads.
    std::uint32_t identity = 0;  ///< The same in the graphs of similar recipes.
    /// With a valid `host`, it lies `inHost` bytes after that piece's start. Views form trees in this way.
    PieceIndex host;
    std::int64_t inHost = 0;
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
