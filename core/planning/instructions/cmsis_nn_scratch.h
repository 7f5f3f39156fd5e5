#pragma once

#include "core/base/bytes.h"
#include "core/ir/operators/shape_math.h"
#include "core/planning/instructions/cmsis_nn_instructions.h"

namespace arenascope {

/// What the kernel asks for. Of a convolution with groups, the input channels are those of one group.
inline Bytes cmsisScratchOf(CmsisKernel kernel, const WindowGeometry& geometry, Simd simd) {
    const std::int64_t taps = cappedProduct(geometry.rows.filter, geometry.columns.filter);
    const Bytes window(cappedProduct(taps, geometry.inputChannels));
    if (kernel == CmsisKernel::Convolution) {
        // It copies the windows of several pixels side by side: two as int16, or four as int8 with Helium.
        return Bytes(cappedProduct(4, alignUp(window, simd == Simd::Helium ? 16_B : 4_B).value));
    }
    if (kernel != CmsisKernel::DepthwiseBuffered) {
        return 0_B;
    }
    constexpr std::int64_t pixelsAtOnce = 4;
    constexpr std::int64_t channelsAtOnce = 124;
    return Bytes(simd == Simd::Helium ? cappedProduct(pixelsAtOnce * channelsAtOnce, taps)
                                      : cappedProduct(2, window.value));
}

}  // namespace arenascope
