#pragma once

#include "core/rewrite/tile/strip_graph.h"

namespace arenascope::tiling {

// These are for Network::timedDevice.

/// An operator that has no estimate gets a guess, which is only good enough to weigh the copies against.
std::int64_t instructionsOfOperator(const Network& network, const Operands& operands);

/// Of a Slice, a Split or a join. They differ too much from one to the next to be asked about as operators.
std::int64_t instructionsOfCopy(const Network& network, const StripGraph& graph, const Call& call);

/// What SPLIT_V saves over SLICE in taking `part` from `whole`; negative if it is slower.
std::int64_t gainOfSplit(const Network& network, const Piece& whole, const Piece& part);

}  // namespace arenascope::tiling
