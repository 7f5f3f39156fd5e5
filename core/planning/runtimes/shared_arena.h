#pragma once

#include <vector>

#include "core/base/bytes.h"

namespace arenascope {

/// One arena that one or several models use in turn: their heads lie on one another, and their tails one
/// after another. A runtime that can do this has `RuntimeTraits::shareArena`.
struct SharedArena {
    Bytes requiredBytes;  ///< The smallest arena in which all of them start and run.
    Bytes head;           ///< The largest of the heads.
    Bytes tail;
    std::vector<Bytes> tailOfEach;  ///< What each model adds to it. The first also brings the allocator.
    /// The model whose head, or whose start-up, comes on top of the tail in `requiredBytes`.
    std::size_t decidingModel = 0;

    /// The smallest two buffers that do instead of the one, so that they can lie in different banks. Neither
    /// lends to the other, so together they may be larger.
    Bytes headPart;
    Bytes tailPart;

    bool estimated = false;
};

}  // namespace arenascope
