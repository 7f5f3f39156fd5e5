#include "core/base/error.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/layers/integer_softmax.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

// The layers that add values up.

/// See as_total_of for how the kernel sees its input.
RowLayer totalLayer(const Lowering& lowering, PortableKernel kernel, const std::vector<bool>& reduced,
                    KernelSettings settings) {
    const Shape& shape = lowering.operands.input().shape;
    std::array<std::int32_t, 5> sizes{1, 1, 1, 1, 1};  // Kept and reduced in turn.
    for (std::size_t axis = 0, place = 0; axis < shape.size(); ++axis) {
        place += shape[axis] > 1 && reduced[axis] != (place % 2 == 1) ? 1 : 0;
        require(place < sizes.size(), "it adds up over more than two separate runs of dimensions");
        sizes[place] *= shape[axis];
    }
    if (sizes[3] == 1) {
        std::swap(sizes[2], sizes[4]);
    }
    const std::int32_t groups = sizes[0];
    const std::int32_t rows = groups > 1 ? groups : rowCountOf(shape);
    as_layer& fields = settings.fields;
    fields.groups = groups;
    fields.rows = {.input = rows, .filter = sizes[1], .stride = groups > 1 ? 0 : sizes[1] / rows};
    fields.columns = {.output = sizes[2], .filter = sizes[3]};
    fields.input_channels = sizes[4];
    RowLayer layer = lowering.rowByRow(kernel, rows, std::move(settings));
    if (groups == 1 && rows > 1) {
        layer.rowSize = lowering.operands.output().size();
        layer.sums = 4_B * lowering.operands.output().elements();
    }
    return layer;
}

}  // namespace

RowLayer lowerTotal(const Lowering& lowering) {
    const Operands& operands = lowering.operands;
    const PortableKernel kernel = lowering.kernelByType(PortableKernel::TotalS8, PortableKernel::TotalF32);
    const std::int64_t divisor =
        operands.op->code == OpCode::MEAN ? operands.input().elements() / operands.output().elements() : 1;
    KernelSettings settings = lowering.outputSettings();
    if (kernel == PortableKernel::TotalS8) {
        constexpr std::int64_t mostTerms = 1 << 23;
        require(operands.input().elements() / operands.output().elements() <= mostTerms,
                "its sums pass 32 bits");
        settings.fields.input.zero = AffineMap(operands.input()).zeroPoint;
        settings.fields.output = scaleOf(totalRequantizer(operands, divisor));
    } else {
        settings.fields.factor = static_cast<float>(divisor);
    }
    return totalLayer(lowering, kernel, listedAxes(operands.input(1), operands.input().shape.size()),
                      std::move(settings));
}

RowLayer wholeImageAverage(const Lowering& lowering) {
    const Shape& shape = lowering.operands.input().shape;
    const PortableKernel kernel = lowering.kernelByType(PortableKernel::AverageS8, PortableKernel::TotalF32);
    KernelSettings settings = lowering.outputSettings();
    settings.fields.factor = kernel == PortableKernel::TotalF32 ? static_cast<float>(shape[1] * shape[2]) : 0;
    return totalLayer(lowering, kernel, {false, true, true, false}, std::move(settings));
}

RowLayer lowerSoftmax(const Lowering& lowering) {
    const Tensor& input = lowering.operands.input();
    const PortableKernel kernel =
        lowering.kernelByType(PortableKernel::SoftmaxS8, PortableKernel::SoftmaxF32);
    const std::int32_t rows = rowCountOf(input.shape);
    KernelSettings settings;
    settings.fields.input_channels = input.shape.empty() ? 1 : input.shape.back();
    settings.fields.columns.output =
        static_cast<std::int32_t>(input.elements() / rows / settings.fields.input_channels);
    if (kernel == PortableKernel::SoftmaxS8) {
        settings.weights = Table::of(ElementType::Int32, softmaxExponentials(lowering.operands));
    } else {
        settings.fields.factor = lowering.operands.options().beta;
    }
    return lowering.rowByRow(kernel, rows, std::move(settings));
}

}  // namespace arenascope
