#pragma once

#include "core/rewrite/tile/network.h"

namespace arenascope::tiling {

/// How one call of a layer produces some of its output's rows.
struct StripRows {
    enum Border : std::int8_t {
        Unchanged,  ///< The operator keeps its own options.
        Valid,      ///< The window never leaves the rows that it is given.
        Same,
        Padded,  ///< PAD adds `above` and `below` rows and the layer's columns, and the window is VALID.
    };

    Range read;
    Range made;  ///< The wanted rows, and any that come out wrong beside them.
    Border border = Unchanged;
    std::int32_t above = 0;
    std::int32_t below = 0;
};

/// Nothing if no call gives exactly the original's values in the wanted rows.
std::optional<StripRows> rowsOfStrip(const Network& network, const Layer& layer, Range wanted,
                                     bool prefersPad);

/// The same for all of the output from all of the input.
std::optional<StripRows> rowsOfWhole(const Network& network, const Layer& layer, bool prefersPad);

}  // namespace arenascope::tiling
