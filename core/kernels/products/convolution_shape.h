#pragma once

#include "core/ir/operators/window_geometry.h"
#include "core/kernels/products/product.h"

namespace arenascope {

/// CONV_2D, DEPTHWISE_CONV_2D or FULLY_CONNECTED as a convolution. The last has a filter of one tap, over an
/// image of one column with a row for each input vector. The output must not be empty.
struct ConvolutionShape {
    explicit ConvolutionShape(const Operands& operands);

    /// From the start of a window to the input of each weight of one output channel of the first group.
    [[nodiscard]] OffsetList inputOffsets(OffsetSpan taps) const;

    WindowGeometry geometry;
    /// Each output channel reads only the channel of the patch that has its own number.
    bool depthwise = false;
    std::int64_t depthMultiplier = 1;
    std::int64_t groups = 1;
    std::int64_t groupInputs = 1;  ///< Channels, as `groupOutputs` are.
    std::int64_t groupOutputs = 1;
};

}  // namespace arenascope
