#include "tests/support/portable_convolution.h"

#include <cmath>

#include "core/kernels/rows/lowering.h"

namespace arenascope::testing {

PortableConvolution::PortableConvolution(const Operands& operands, std::span<const double> weights)
    : weights_(weights.begin(), weights.end()) {
    Operator op = *operands.op;
    op.options.activation = Activation::None;
    const Tensor input{.shape = operands.input().shape};
    const Tensor filter{.shape = operands.input(1).shape, .data = std::as_bytes(std::span(weights_))};
    const Tensor output{.shape = operands.output().shape};
    layer_ = lowerConvolution({{&op, {&input, &filter}, {&output}}});
}

std::vector<float> PortableConvolution::run(std::span<const float> input) const {
    const std::size_t inRow = layer_.rowSize.count() / sizeof(float);
    std::vector<float> output(layer_.rows * inRow);
    for (const RowPart& part : layer_.parts) {
        const Range rows = part.shareOf(part.rows);
        runPart(part, rows,
                {.input = &input[part.sources[0].bytesRead(rows).begin.count() / sizeof(float)],
                 .output = &output[part.rows.begin * inRow]});
    }
    return output;
}

std::vector<double> PortableConvolution::sums(std::span<const double> input) const {
    constexpr double base = 256;
    std::vector<float> high;
    std::vector<float> low;
    for (const double value : input) {
        high.push_back(static_cast<float>(std::trunc(value / base)));
        low.push_back(static_cast<float>(std::fmod(value, base)));
    }
    high = run(high);
    low = run(low);
    std::vector<double> result(high.size());
    std::ranges::transform(high, low, result.begin(),
                           [](float upper, float lower) { return base * upper + lower; });
    return result;
}

}  // namespace arenascope::testing
