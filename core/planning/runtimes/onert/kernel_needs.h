#pragma once

#include "core/ir/operands.h"

/// What onert's kernels take from the heap. The formulas bound what Eigen and gemmlowp ask for on x86-64,
/// with caches of 48 KiB, 1 MiB and 32 MiB.
namespace arenascope::onert {

struct KernelNeeds {
    bool transposesFilter = false;  ///< It runs on Eigen's threads, from its own copy of input 1.
    Bytes kept;                     ///< For as long as the model is loaded.
    const char* keptFor = "";
    Bytes packedMatrices;  ///< In one block that all uint8 convolutions share, and that only grows.
    Bytes workSpace;       ///< During one call.
};

KernelNeeds inferenceNeedsOf(const Operands& operands, std::int64_t threads);

/// The most that one call takes, of the forward alone or of the forward and the backward.
Bytes trainingWorkSpaceOf(const Operands& operands, std::int64_t threads, bool withBackward);

}  // namespace arenascope::onert
