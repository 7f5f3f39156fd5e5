#pragma once

#include <span>

#include "core/kernels/rows/row_layer.h"

namespace arenascope::testing {

/// The sums of CONV_2D or DEPTHWISE_CONV_2D by the portable kernels' plain loops, without bias and
/// activation.
class PortableConvolution {
public:
    /// It takes only the shapes and the geometry from the operands.
    PortableConvolution(const Operands& operands, std::span<const double> weights);

    [[nodiscard]] std::vector<float> run(std::span<const float> input) const;
    /// Exact for integers of up to 16 bits, whose high and low bytes it takes apart.
    [[nodiscard]] std::vector<double> sums(std::span<const double> input) const;

private:
    std::vector<float> weights_;
    RowLayer layer_;
};

}  // namespace arenascope::testing
