#include <numeric>

#include "core/base/error.h"
#include "core/ir/array.h"
#include "core/ir/operators/window_geometry.h"
#include "core/kernels/movement/resize_axis.h"
#include "core/kernels/products/output_stage.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

// The layers that make images from images, and the dense layer.

/// Each image of a batch is a part of its layer.
constexpr std::int64_t mostImages = 4096;

as_axis axisFields(const WindowAxis& axis) {
    // A kernel's positions are 32 bits wide.
    constexpr std::int64_t largest = 1 << 28;
    require(axis.span() < largest && axis.output * axis.stride < largest, "its window is too large");
    const auto field = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
    return {field(axis.input),  field(axis.output),   field(axis.filter),
            field(axis.stride), field(axis.dilation), field(axis.padding)};
}

RowReach reachOfAllRows(const WindowAxis& rows) {
    return {.stride = 0, .span = static_cast<std::int32_t>(rows.input)};
}

/// A sequence comes as an image of one row, and has the same bytes as one of one column.
WindowGeometry withSequenceUpright(WindowGeometry geometry) {
    if (geometry.rows.input == 1 && geometry.rows.output == 1 && geometry.rows.filter == 1 &&
        geometry.rows.padding == 0) {
        std::swap(geometry.rows, geometry.columns);
        geometry.columns = {};
    }
    return geometry;
}

RowLayer imageLayer(const Lowering& lowering, PortableKernel kernel, const WindowGeometry& geometry,
                    RowReach reach, KernelSettings settings, std::int32_t slot = 0) {
    require(geometry.batches <= mostImages, "its batch is larger than the limit of {}", mostImages);
    require(geometry.batches * geometry.rows.output * geometry.columns.output * geometry.outputChannels ==
                lowering.operands.output().elements(),
            "its output has the wrong shape");
    as_layer& fields = settings.fields;
    setGeometry(fields, geometry);
    const Bytes element = sizeOf(lowering.operands.output().type, {});
    // A nearest-neighbour resize moves bytes.
    fields.input_channels *= kernel == PortableKernel::Nearest ? static_cast<std::int32_t>(element.value) : 1;

    const std::int32_t height = fields.rows.output;
    RowSource source{slot, reach, fields.rows.input,
                     element * geometry.columns.input * geometry.inputChannels};
    RowLayer layer{.rows = static_cast<std::int32_t>(height * geometry.batches),
                   .rowSize = element * geometry.columns.output * geometry.outputChannels};
    const auto shared = std::make_shared<const KernelSettings>(std::move(settings));
    for (std::int32_t first = 0; first < layer.rows; first += height) {
        layer.parts.push_back({kernel, {first, first + height}, {source}, shared});
        source.start += source.rowSize * source.rows;
    }
    return layer;
}

/// With the weights, the bias and, for int8, a multiplier for each channel.
KernelSettings weightedSettings(const Lowering& lowering, LayerSlots slots, std::int64_t channels) {
    const Operands& operands = lowering.operands;
    const Tensor& weights = operands.input(slots.weights);
    const bool isReal = operands.output().type == ElementType::Float32;
    require(weights.isConstant() && !weights.encoded, "its weights are no plain constant");
    require(weights.type == operands.output().type, "it has {} weights for {} values", typeName(weights.type),
            typeName(operands.output().type));
    KernelSettings settings = lowering.outputSettings();
    settings.fields.groups = 1;
    settings.weights = Table::of(weights);
    const ElementType biasType = isReal ? ElementType::Float32 : ElementType::Int32;
    settings.bias = Table::of(biasType, std::vector<std::int32_t>(channels));
    if (operands.hasInput(slots.bias)) {
        const Tensor& bias = operands.input(slots.bias);
        require(bias.isConstant() && !bias.encoded && bias.type == biasType && bias.elements() == channels,
                "its bias is no constant of {} {} values", channels, typeName(biasType));
        settings.bias = Table::of(bias);
    }
    if (!isReal) {
        require(std::ranges::count(weights.quantization.zeroPoints, 0) ==
                    std::ssize(weights.quantization.zeroPoints),
                "its weights have a zero point other than 0");
        std::vector<std::int32_t> mantissas;
        std::vector<std::int32_t> shifts;
        for (const QuantizedMultiplier& multiplier : layerMultipliers(operands, slots, channels, channels)) {
            mantissas.push_back(multiplier.mantissa);
            shifts.push_back(multiplier.shift);
        }
        settings.multipliers = Table::of(ElementType::Int32, mantissas);
        settings.shifts = Table::of(ElementType::Int32, shifts);
        settings.fields.input.zero = AffineMap(operands.input(slots.input)).zeroPoint;
    }
    return settings;
}

/// From a weight of each channel after another to all weights of one channel after another.
Table channelsFirst(const Table& weights, std::size_t channels) {
    const ConstData given = weights.values.bytes;
    const std::size_t width = sizeOf(weights.type, {}).count();
    const std::size_t taps = given.size() / width / channels;
    std::vector<std::byte> turned(given.size());
    for (std::size_t at = 0; at < taps * channels; ++at) {
        std::copy_n(&given[at * width], width, &turned[(at % channels * taps + at / channels) * width]);
    }
    return given.empty() ? weights : Table::of(weights.type, turned);
}

/// A dense layer has no padding, so the input's zero point adds the same to every sum of a channel.
void moveZeroPointIntoBias(KernelSettings& settings) {
    const auto weights = viewAs<std::int8_t>(settings.weights.values.bytes);
    const auto given = viewAs<std::uint32_t>(settings.bias.values.bytes);
    std::vector<std::uint32_t> bias(given.begin(), given.end());
    const std::size_t depth = settings.fields.input_channels;
    for (std::size_t channel = 0; channel < bias.size() && !weights.empty(); ++channel) {
        const auto row = weights.subspan(channel * depth, depth);
        bias[channel] -= std::accumulate(row.begin(), row.end(), 0U) *
                         static_cast<std::uint32_t>(settings.fields.input.zero);
    }
    settings.bias = bias.empty() ? settings.bias : Table::of(ElementType::Int32, bias);
    settings.fields.input.zero = 0;
}

}  // namespace

void setGeometry(as_layer& fields, const WindowGeometry& geometry) {
    fields.rows = axisFields(geometry.rows);
    fields.columns = axisFields(geometry.columns);
    fields.input_channels = static_cast<std::int32_t>(geometry.inputChannels);
    fields.output_channels = static_cast<std::int32_t>(geometry.outputChannels);
}

RowLayer lowerConvolution(const Lowering& lowering) {
    using enum PortableKernel;
    WindowGeometry geometry = windowGeometry(lowering.operands);
    if (!lowering.unpadded.empty()) {
        for (const auto& [axis, inside] : {std::pair{&geometry.rows, lowering.unpadded[1]},
                                           std::pair{&geometry.columns, lowering.unpadded[2]}}) {
            axis->input = inside.count;
            axis->padding += inside.start;
        }
    }
    geometry = withSequenceUpright(geometry);
    const bool isDepthwise = lowering.operands.op->code == OpCode::DEPTHWISE_CONV_2D;
    const bool isKept = lowering.keepsFourfoldDepthwise && geometry.outputChannels % 4 == 0 &&
                        lowering.operands.output().type == ElementType::Int8;
    const bool staysDepthwise = isDepthwise && (geometry.inputChannels > 1 || isKept || lowering.keepsLayout);
    const PortableKernel kernel = staysDepthwise ? lowering.kernelByType(DepthwiseS8, DepthwiseF32)
                                                 : lowering.kernelByType(ConvolveS8, ConvolveF32);
    KernelSettings settings = weightedSettings(lowering, {}, geometry.outputChannels);
    if (!isDepthwise) {
        settings.fields.groups =
            static_cast<std::int32_t>(geometry.inputChannels / lowering.operands.input(1).shape.back());
    } else if (!staysDepthwise) {
        settings.weights = channelsFirst(settings.weights, geometry.outputChannels);
    }
    return imageLayer(lowering, kernel, geometry, reachAlong(geometry.rows), std::move(settings));
}

RowLayer lowerTransposedConvolution(const Lowering& lowering) {
    constexpr LayerSlots slots{.input = 2, .weights = 1, .bias = 3};
    const PortableKernel kernel = lowering.kernelByType(PortableKernel::TransposeConvolveS8,
                                                        PortableKernel::TransposeConvolveF32, slots.input);
    WindowGeometry geometry = windowGeometry(lowering.operands);
    std::swap(geometry.rows.input, geometry.rows.output);
    std::swap(geometry.columns.input, geometry.columns.output);
    std::swap(geometry.inputChannels, geometry.outputChannels);
    const RowReach reach =
        ruleFor(OpCode::TRANSPOSE_CONV)->rowReach(lowering.operands).value_or(reachOfAllRows(geometry.rows));
    return imageLayer(lowering, kernel, geometry, reach,
                      weightedSettings(lowering, slots, geometry.outputChannels), slots.input);
}

RowLayer lowerDense(const Lowering& lowering) {
    using enum PortableKernel;
    const Operands& operands = lowering.operands;
    require(operands.options().weightsFormat == 0, "its weights are shuffled");
    const PortableKernel kernel = lowering.kernelByType(DenseS8, DenseF32);
    const std::int32_t units = operands.input(1).shape[0];
    const std::int32_t depth = operands.input(1).shape[1];
    KernelSettings settings = weightedSettings(lowering, {}, units);
    if (const std::int64_t vectors = operands.input().elements() / depth; vectors > 1) {
        const WindowGeometry geometry{
            .rows = {.input = vectors, .output = vectors}, .inputChannels = depth, .outputChannels = units};
        return imageLayer(lowering, lowering.kernelByType(ConvolveS8, ConvolveF32), geometry, {},
                          std::move(settings));
    }

    const Bytes size = operands.input().size();
    const bool comesInRows = size.value % lowering.inputRowSize.value == 0 &&
                             lowering.inputRowSize > sizeOf(operands.input().type, {});
    const auto rows = static_cast<std::int32_t>(comesInRows ? size.value / lowering.inputRowSize.value : 1);
    settings.fields.rows.input = rows;
    settings.fields.input_channels = depth;
    settings.fields.output_channels = units;
    if (kernel == DenseS8) {
        moveZeroPointIntoBias(settings);
    }
    if (kernel == DenseS8 && operands.input(1).quantization.scales.size() <= 1) {
        settings.fields.output.multiplier = viewAs<std::int32_t>(settings.multipliers.values.bytes).front();
        settings.fields.output.shift = viewAs<std::int32_t>(settings.shifts.values.bytes).front();
        settings.multipliers = settings.shifts = {};
    }
    RowLayer layer = lowering.rowByRow(kernel, rows, std::move(settings));
    layer.rowSize = operands.output().size();
    layer.sums = rows > 1 ? 4_B * units : 0_B;
    return layer;
}

RowLayer lowerPool(const Lowering& lowering) {
    using enum PortableKernel;
    const WindowGeometry geometry = withSequenceUpright(windowGeometry(lowering.operands));
    const bool averages = lowering.operands.op->code == OpCode::AVERAGE_POOL_2D;
    const auto coversAll = [](const WindowAxis& axis) {
        return axis.output == 1 && axis.filter - axis.padding >= axis.input;
    };
    if (averages && coversAll(geometry.rows) && coversAll(geometry.columns)) {
        return wholeImageAverage(lowering);
    }
    const PortableKernel kernel = averages ? lowering.kernelByType(AveragePoolS8, AveragePoolF32)
                                           : lowering.kernelByType(MaxPoolS8, MaxPoolF32);
    return imageLayer(lowering, kernel, geometry, reachAlong(geometry.rows), lowering.outputSettings());
}

RowLayer lowerResize(const Lowering& lowering) {
    using enum PortableKernel;
    const Operands& operands = lowering.operands;
    const Shape& from = operands.input().shape;
    const Shape& to = operands.output().shape;
    const PortableKernel kernel = operands.op->code == OpCode::RESIZE_BILINEAR
                                      ? lowering.kernelByType(BilinearS8, BilinearF32)
                                      : Nearest;
    std::vector<std::int32_t> places;
    std::vector<double> shares;
    for (const ResizeAxis& axis : {ResizeAxis(operands, 1), ResizeAxis(operands, 2)}) {
        for (std::int64_t position = 0; position < axis.size; ++position) {
            const ResizeAxis::Neighbours neighbours = axis.neighbours(position, kernel == BilinearS8);
            places.push_back(
                static_cast<std::int32_t>(kernel == Nearest ? axis.nearest(position) : neighbours.lower));
            shares.push_back(neighbours.upperWeight * (kernel == BilinearS8 ? ResizeAxis::fixedOne : 1));
        }
    }
    KernelSettings settings{.places = Table::of(ElementType::Int32, places)};
    if (kernel != Nearest) {
        const ElementType type = kernel == BilinearS8 ? ElementType::Int32 : ElementType::Float32;
        settings.weights = Table::of(type, arrayOf(type, {to[1] + to[2]}, shares).data);
    }
    const WindowGeometry geometry{from[0], {from[1], to[1]}, {from[2], to[2]}, from[3], from[3]};
    const RowReach reach =
        ruleFor(operands.op->code)->rowReach(operands).value_or(reachOfAllRows(geometry.rows));
    return imageLayer(lowering, kernel, geometry, reach, std::move(settings));
}

}  // namespace arenascope
