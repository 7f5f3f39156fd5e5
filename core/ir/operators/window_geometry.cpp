#include "core/ir/operators/window_geometry.h"

#include "core/base/error.h"
#include "core/ir/operators/operand_checks.h"

namespace arenascope {
namespace {

const Shape& imageShape(const Tensor& tensor, std::string_view role) {
    requireRank(tensor, role, 4);
    return tensor.shape;
}

WindowGeometry slideOver(const Shape& image, const Shape& filter, std::int32_t outputChannels,
                         const OperatorOptions& options) {
    return {image[0],
            slideWindow(image[1], filter[1], options.strideHeight, options.dilationHeight, options.padding),
            slideWindow(image[2], filter[2], options.strideWidth, options.dilationWidth, options.padding),
            image[3], outputChannels};
}

}  // namespace

WindowAxis slideWindow(std::int32_t input, std::int32_t filter, std::int32_t stride, std::int32_t dilation,
                       Padding padding) {
    require(filter >= 1, "the filter size is {}; it must be at least 1", filter);
    require(stride >= 1, "the stride is {}; it must be at least 1", stride);
    require(dilation >= 1, "the dilation is {}; it must be at least 1", dilation);
    require(padding == Padding::Same || padding == Padding::Valid, "the padding is neither SAME nor VALID");
    WindowAxis axis{.input = input, .filter = filter, .stride = stride, .dilation = dilation};
    const std::int64_t starts = padding == Padding::Same ? input : input - axis.span() + 1;
    require(starts > 0 || input == 0, "a window of {} does not fit into an input of {}", axis.span(), input);
    axis.output = (std::max<std::int64_t>(starts, 0) + stride - 1) / stride;
    axis.padding = axis.paddingBefore();
    return axis;
}

Shape WindowGeometry::outputShape() const {
    return {static_cast<std::int32_t>(batches), static_cast<std::int32_t>(rows.output),
            static_cast<std::int32_t>(columns.output), static_cast<std::int32_t>(outputChannels)};
}

WindowGeometry windowGeometry(const Operands& operands) {
    const OperatorOptions& options = operands.options();
    const OpCode code = operands.op->code;
    if (code == OpCode::TRANSPOSE_CONV) {
        const Shape& filter = imageShape(operands.input(1), "the filter");
        const Shape& source = imageShape(operands.input(2), "the input");
        WindowGeometry geometry =
            slideOver(imageShape(operands.output(), "the output"), filter, source[3], options);
        geometry.rows.output = source[1];
        geometry.columns.output = source[2];
        return geometry;
    }
    const Shape& image = imageShape(operands.input(), "the input");
    if (code == OpCode::CONV_2D || code == OpCode::DEPTHWISE_CONV_2D) {
        const Shape& filter = imageShape(operands.input(1), "the filter");
        return slideOver(image, filter, filter[code == OpCode::CONV_2D ? 0 : 3], options);
    }
    return slideOver(image, {1, options.filterHeight, options.filterWidth, 1}, image[3], options);
}

}  // namespace arenascope
