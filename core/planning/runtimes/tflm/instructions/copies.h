#pragma once

#include "core/planning/runtimes/tflm/instructions/tally.h"

// The operators that take tensors apart and join them, by their sizes alone, for a search that has no
// operators yet. They copy a view too, onto itself.
namespace arenascope::tflm {

/// SLICE works out five coordinates for each element. A vector is its output's last dimension.
void tallySlice(Tally& tally, std::int64_t vectors, std::int64_t elements);

/// SPLIT and SPLIT_V go element by element. A block is a run of them that stays together.
void tallySplit(Tally& tally, std::int64_t outputs, std::int64_t blocks, std::int64_t elements);

/// CONCATENATION calls memcpy for each block.
void tallyJoin(Tally& tally, std::int64_t inputs, std::int64_t blocks, Bytes bytes);

/// `calls` of memcpy, that move `bytes` together.
void tallyMemcpy(Tally& tally, std::int64_t calls, Bytes bytes);

}  // namespace arenascope::tflm
