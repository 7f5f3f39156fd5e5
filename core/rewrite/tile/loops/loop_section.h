#pragma once

#include "core/rewrite/tile/network.h"

// Strips pay for their operators once for each strip. A WHILE loop pays once: its body runs a section on a
// few rows, and passes the halos on to the next round. Earlier layers must run ahead of later ones, so the
// first rounds only fill the halos.
namespace arenascope::tiling {

/// How the rows of one tensor pass through the body.
struct RowFlow {
    std::int32_t rate = 0;  ///< Rows by which it advances in each round.
    Range fresh;            ///< The rows that are made in round 0. Those outside the image mean nothing.
    std::int32_t halo = 0;  ///< The rows just before these that are kept from earlier rounds.
};

/// Consecutive layers that take one tensor from outside, and leave one for later layers.
struct LoopSection {
    LayerIndex first;
    LayerIndex last;
    TensorIndex source;
    TensorIndex result;
    std::int32_t rounds = 0;
    std::map<TensorIndex, RowFlow> flows;
    std::int64_t extraMultiplyAdds = 0;
};

/// The section that makes `rows` rows of its result in each round; nothing if these layers cannot be a loop.
std::optional<LoopSection> loopSectionOf(const Network& network, LayerIndex first, LayerIndex last,
                                         std::int32_t rows);

}  // namespace arenascope::tiling
