#include "core/planning/instructions/cmsis_nn_instructions.h"

namespace arenascope {

std::int64_t instructionsOf(CmsisKernel kernel, const WindowGeometry& geometry, Simd simd) {
    const std::int64_t pixels = geometry.batches * geometry.rows.output * geometry.columns.output;
    const bool mixes = kernel == CmsisKernel::Convolution || kernel == CmsisKernel::Pointwise ||
                       kernel == CmsisKernel::Dense;
    const std::int64_t weights = geometry.outputChannels * geometry.rows.filter * geometry.columns.filter *
                                 (mixes ? geometry.inputChannels : 1);
    const std::int64_t perProduct = kernel == CmsisKernel::DepthwisePlain ? 12 : mixes ? 2 : 5;
    const bool isVector = simd == Simd::Helium && kernel != CmsisKernel::DepthwisePlain;
    return 200 + (kernel == CmsisKernel::Pointwise ? 4 * weights : 0) +
           pixels * (weights * perProduct + 30 * geometry.outputChannels) / (isVector ? 4 : 1);
}

}  // namespace arenascope
