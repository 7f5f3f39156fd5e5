#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// Binary-coded weights. Each row is the sum of a few codes, and a code is a scale times a row of signs.
///
///     clusters  [[2, 1], [1, 2]]    One row of two codes, then two rows of one.
///     scales    [a, b, c, d]        Row 0 is a * code 0 + b * code 1, and row 1 is c * code 2.
///     codes     int32 [4, words]    32 signs in a word, from its lowest bit on; a set bit is +1.
///
/// The shapes are circle's. The order of the codes and of the bits is our assumption, since ONE publishes no
/// kernel.
struct BcqLayout {
    /// Fails unless the operands agree with each other.
    explicit BcqLayout(const Operands& operands);

    std::size_t scalesSlot;
    std::size_t codesSlot;
    std::int32_t rows = 0;
    std::int32_t columns;
    std::int64_t words = 0;              ///< Of one code.
    std::vector<std::int64_t> clusters;  ///< The codes in a row and the number of such rows, in turn.
};

}  // namespace arenascope
