#pragma once

#include "core/rewrite/tile/strip_graph.h"

namespace arenascope::tiling {

/// Adds calls to a StripGraph, keeps the lifetimes of their pieces up to date, and makes views where the
/// offsets are aligned.
class PieceMaker {
public:
    PieceMaker(const Network& network, StripGraph& graph) : network_(network), graph_(graph) {}

    /// What the next calls work for. It gives their pieces their identities.
    struct Context {
        LayerIndex layer;
        std::int32_t strip = 0;
    };
    Context context;
    std::int64_t leastSplitGain = 0;  ///< See Recipe.

    /// A tensor that exists before the first call.
    PieceIndex given(TensorIndex tensor);

    /// Calls the layer, after a PAD if the rows ask for one. Further outputs follow the one that it returns.
    PieceIndex compute(std::span<const PieceIndex> inputs, const StripRows& rows, Range channels);
    PieceIndex pad(PieceIndex input, const StripRows& rows);

    /// The piece itself if it has just these rows, and a view of it where possible.
    PieceIndex slice(PieceIndex from, Range rows);
    PieceIndex sliceAsCopy(PieceIndex from, Range rows);
    [[nodiscard]] bool sliceIsView(PieceIndex from, Range rows) const;

    /// The parts are in the order of their rows. Each lies in its place if it can, except `copied`.
    PieceIndex joinRows(std::span<const PieceIndex> parts, PieceIndex copied = {});
    PieceIndex joinChannels(std::span<const PieceIndex> parts);

private:
    PieceIndex addPiece(TensorIndex tensor, Range rows, Range channels, std::int32_t width, int purpose);
    void addCall(Call::Kind kind, std::span<const PieceIndex> inputs, PieceIndex firstOutput,
                 const StripRows& rows = {});
    PieceIndex addView(PieceIndex from, Range rows);
    PieceIndex sliceAsView(PieceIndex from, Range rows);
    void placeInside(PieceIndex part, PieceIndex whole, std::int64_t offset);

    const Network& network_;
    StripGraph& graph_;
};

}  // namespace arenascope::tiling
