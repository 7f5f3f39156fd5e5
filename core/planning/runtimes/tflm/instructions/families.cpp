#include "core/planning/runtimes/tflm/instructions/families.h"

#include "core/ir/array.h"

namespace arenascope::tflm {

WindowGeometry windowsOf(const Preparation& kernel) {
    const Convolution shape(kernel);
    WindowGeometry geometry{dimensionOf(kernel.out(), 0), shape.rows, shape.columns, shape.inputChannels,
                            shape.outputChannels};
    if (isOneOf(kernel.code(), {OpCode::AVERAGE_POOL_2D, OpCode::MAX_POOL_2D})) {
        // A window that is larger than this covers no more of the input.
        geometry.rows.filter =
            std::clamp<std::int64_t>(kernel.options().filterHeight, 1, 2 * shape.rows.input + 1);
        geometry.columns.filter =
            std::clamp<std::int64_t>(kernel.options().filterWidth, 1, 2 * shape.columns.input + 1);
    }
    for (WindowAxis* axis : {&geometry.rows, &geometry.columns}) {
        if (kernel.code() == OpCode::TRANSPOSE_CONV) {
            std::swap(axis->input, axis->output);
        }
        axis->padding = kernel.options().padding == Padding::Same ? axis->paddingBefore() : 0;
    }
    return geometry;
}

std::int64_t elementsBefore(const Tensor* tensor, std::int32_t axis) {
    const std::int64_t past = std::min<std::int64_t>(axis < 0 ? axis + rankOf(tensor) : axis, rankOf(tensor));
    std::int64_t elements = elementsOf(tensor) > 0 ? 1 : 0;
    for (std::int32_t dimension = 0; dimension < past; ++dimension) {
        elements *= dimensionOf(tensor, dimension);
    }
    return elements;
}

std::vector<double> indexesIn(const Tensor* tensor) {
    return hasType(tensor, ElementType::Int32) && !tensor->encoded ? storedValues(tensor->type, tensor->data)
                                                                   : std::vector<double>();
}

bool broadcasts(const Preparation& kernel) {
    return elementsOf(kernel.in(0)) != elementsOf(kernel.out()) ||
           elementsOf(kernel.in(1)) != elementsOf(kernel.out());
}

}  // namespace arenascope::tflm
