#pragma once

#include "core/kernels/rows/row_layer.h"

namespace arenascope {

// Estimates for the portable kernels on a Cortex-M4 or M55, with GCC at -O2.

/// For rows that are counted from the part's first.
std::int64_t portableInstructions(const RowPart& part, Range rows);

/// To move a window's bytes.
std::int64_t movingInstructions(Bytes size);

/// With what it links of the C library. It errs upwards.
Bytes codeSizeOf(PortableKernel kernel);

}  // namespace arenascope
