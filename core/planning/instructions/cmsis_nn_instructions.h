#pragma once

#include <cstdint>

#include "core/devices/device.h"
#include "core/ir/operators/window_geometry.h"

namespace arenascope {

/// CMSIS-NN's kernels for int8.
enum class CmsisKernel : std::int8_t {
    Convolution,        ///< arm_convolve_s8
    Pointwise,          ///< arm_convolve_1x1_s8_fast, or arm_convolve_1x1_s8 with strides
    Depthwise3x3,       ///< arm_depthwise_conv_3x3_s8
    DepthwiseBuffered,  ///< arm_depthwise_conv_s8_opt
    DepthwisePlain,     ///< arm_depthwise_conv_s8
    Dense,              ///< arm_fully_connected_s8, and its form with a scale for each channel
    MaxPool,            ///< arm_max_pool_s8
    Add,                ///< arm_elementwise_add_s8
    Multiply,           ///< arm_elementwise_mul_s8
};

/// Of one call that makes the geometry's output. A dense layer has a row for each vector, and an elementwise
/// kernel is judged by its output alone.
std::int64_t instructionsOf(CmsisKernel kernel, const WindowGeometry& geometry, Simd simd);

}  // namespace arenascope
