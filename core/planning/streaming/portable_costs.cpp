#include "core/planning/streaming/portable_costs.h"

#include <algorithm>

namespace arenascope {
namespace {

/// Instructions for each turn of a kernel's loops, from the outermost to the innermost.
struct LoopCosts {
    double line = 0;  ///< A pixel, or a line of a walk.
    double output = 0;
    double run = 0;  ///< Terms that are added in one loop.
    double term = 0;
    std::int32_t codeBytes = 0;
};

LoopCosts loopCostsOf(PortableKernel kernel) {
    using enum PortableKernel;
    switch (kernel) {
        case ConvolveS8:
        case TransposeConvolveS8:
        case DenseS8: return {80, 50, 20, 5, 900};
        case ConvolveF32:
        case TransposeConvolveF32:
        case DenseF32: return {80, 30, 15, 5, 700};
        case DepthwiseS8:
        case DepthwiseF32:
        case MaxPoolS8:
        case MaxPoolF32:
        case AveragePoolS8:
        case AveragePoolF32:
        case TotalS8:
        case AverageS8:
        case TotalF32: return {80, 40, 10, 8, 700};
        case Copy:
        case Nearest:
        case Fill: return {20, 1, 30, 0.5, 500};
        case AddS8:
        case MultiplyS8: return {20, 70, 0, 0, 500};
        default: return {0, 20, 0, 0, 2000};
    }
}

struct LoopTurns {
    double lines = 0;
    double outputs = 0;
    double runs = 0;
    double terms = 0;
};

/// The taps of a window that lie inside the image, on average.
double meanTaps(const as_axis& axis) {
    const std::int32_t span = (axis.filter - 1) * axis.dilation + 1;
    const auto missing = [&](double overhang) {
        return overhang > 0 ? overhang * (overhang + axis.stride) / (2.0 * axis.stride * axis.dilation) : 0;
    };
    const double lost =
        missing(axis.padding) + missing((axis.output - 1.0) * axis.stride + span - axis.padding - axis.input);
    return std::max(axis.filter - lost / axis.output, 1.0);
}

LoopTurns turnsOfWindows(const RowPart& part, double rows) {
    using enum PortableKernel;
    const as_layer& layer = part.settings->fields;
    const double pixels = rows * layer.columns.output;
    const double outputs = pixels * layer.output_channels;
    if (part.kernel == TransposeConvolveS8 || part.kernel == TransposeConvolveF32) {
        const double taps =
            1.0 * layer.rows.filter * layer.columns.filter / layer.rows.stride / layer.columns.stride;
        return {pixels, outputs, outputs * taps, outputs * taps * layer.input_channels};
    }
    const double down = meanTaps(layer.rows);
    const double across = meanTaps(layer.columns);
    if (part.kernel != ConvolveS8 && part.kernel != ConvolveF32) {
        return {pixels, outputs, outputs * down, outputs * down * across};
    }
    const bool hasLongRuns = layer.groups == 1 && layer.columns.dilation == 1;
    return {pixels, outputs, outputs * down * (hasLongRuns ? 1 : across),
            outputs * down * across * layer.input_channels / layer.groups};
}

LoopTurns turnsOf(const RowPart& part, double rows) {
    using enum PortableKernel;
    const as_layer& layer = part.settings->fields;
    if (layer.loops > 0) {
        const auto places = viewAs<std::int32_t>(part.settings->places.values.bytes);
        const double lines = rows * places.front();
        const double outputs = lines * places[places.size() - 4];
        return {lines * (layer.loops - 1), outputs, layer.input_channels > 1 ? outputs : 0,
                outputs * layer.input_channels};
    }
    const double pixels = rows * layer.columns.output;
    switch (part.kernel) {
        case DenseS8:
        case DenseF32:
            return {0, 1.0 * layer.output_channels, 0,
                    rows * layer.output_channels * layer.input_channels / layer.rows.input};
        case TotalS8:
        case AverageS8:
        case TotalF32: {
            const double results =
                (layer.groups > 1 ? rows : 1) * layer.columns.output * layer.input_channels;
            const double down = layer.groups > 1 ? layer.rows.filter : rows * layer.rows.stride;
            return {0, results, results * (part.kernel == TotalF32 ? down : layer.columns.filter),
                    results * down * layer.columns.filter};
        }
        case SoftmaxS8:
        case SoftmaxF32:
        case Nearest:
        case BilinearS8:
        case BilinearF32: return {pixels, pixels * layer.input_channels};
        default:
            return layer.rows.filter > 0 ? turnsOfWindows(part, rows)
                                         : LoopTurns{0, rows * layer.output_channels};
    }
}

}  // namespace

std::int64_t portableInstructions(const RowPart& part, Range rows) {
    constexpr double ofCall = 100;
    const LoopCosts costs = loopCostsOf(part.kernel);
    const LoopTurns turns = turnsOf(part, rows.count());
    return static_cast<std::int64_t>(ofCall + costs.line * turns.lines + costs.output * turns.outputs +
                                     costs.run * turns.runs + costs.term * turns.terms);
}

std::int64_t movingInstructions(Bytes size) {
    return 40 + size.value;
}

Bytes codeSizeOf(PortableKernel kernel) {
    return Bytes(loopCostsOf(kernel).codeBytes);
}

}  // namespace arenascope
