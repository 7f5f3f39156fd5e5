#pragma once

#include <optional>

#include "core/kernels/rows/row_program.h"
#include "core/planning/instructions/cmsis_nn_instructions.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The model's layers in the forms that the device's kernels are fastest on.
RowProgram rowProgramFor(const Model& model, const PlanOptions& options);

/// One of the kernels that can do a part's work.
struct KernelChoice {
    std::optional<CmsisKernel> cmsis;  ///< Without one, it is the part's portable kernel.
    Bytes scratch;
    std::int64_t instructions = 0;  ///< An estimate.
};

/// The fastest that needs no more than `scratch`, for rows that are counted from the part's first.
KernelChoice chooseKernel(const RowPart& part, Range rows, Bytes scratch, const Device& device);

/// What a layer's kernels ask for.
struct ScratchNeed {
    Bytes least;   ///< Without this it would be several times slower, so every call gets it.
    Bytes wanted;  ///< A call gets this where there is room.
};
ScratchNeed scratchNeedOf(const RowLayer& layer, const Device& device);

/// Of all parts of the layer together, with the most scratch that any of them uses.
KernelChoice chooseKernels(const RowLayer& layer, Range rows, Bytes scratch, const Device& device);

}  // namespace arenascope
