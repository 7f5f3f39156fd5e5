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
        case ConvolveS8: return {90, 87, 29, 6, 1000};
        case ConvolveF32: return {104, 50, 14, 5.1, 750};
        case DepthwiseS8: return {109, 56, 15, 9.5, 800};
        case DepthwiseF32: return {110, 25, 11, 7.7, 650};
        case TransposeConvolveS8: return {26, 153, 3, 3.8, 800};
        case TransposeConvolveF32: return {36, 62, 9, 5.4, 600};
        case DenseS8: return {0, 54, 0, 4.8, 500};
        case DenseF32: return {0, 25, 0, 5, 300};
        case MaxPoolS8:
        case MaxPoolF32:
        case AveragePoolS8:
        case AveragePoolF32: return {78, 22, 9, 7.5, 600};
        case TotalS8:
        case AverageS8:
        case TotalF32: return {0, 38, 7, 6, 450};
        case SoftmaxS8: return {103, 48, 0, 0, 650};
        case SoftmaxF32: return {0, 79, 0, 0, 1100};
        case Copy: return {15, 11, 31, 0.8, 350};
        case Fill: return {0, 0.8, 0, 0, 100};
        case Nearest: return {34, 0.8, 0, 0, 200};
        case BilinearS8: return {49, 25, 0, 0, 350};
        case BilinearF32: return {36, 18, 0, 0, 350};
        case LookUp: return {0, 4.7, 0, 0, 100};
        case Quantize: return {0, 25, 0, 0, 200};
        case AddS8:
        case SubtractS8:
        case SquaredDifferenceS8: return {15, 92, 0, 0, 550};
        case MultiplyS8:
        case PreluS8: return {18, 47, 0, 0, 500};
        case AddF32:
        case SubtractF32:
        case MultiplyF32:
        case DivideF32: return {16, 16, 0, 0, 350};
        case MaximumS8:
        case MinimumS8:
        case MaximumF32:
        case MinimumF32:
        case PreluF32:
        case SquaredDifferenceF32: return {16, 12, 0, 0, 350};
        case DequantizeS8:
        case DequantizeU8:
        case ClampF32:
        case LeakyReluF32:
        case HardSwishF32:
        case AbsF32:
        case NegateF32:
        case SquareF32: return {0, 9, 0, 0, 150};
        case ScaledGradient:
        case ProductGradient:
        case QuotientGradient:
        case SigmoidGradient:
        case PackMask:
        case ClipByMask:
        case ClipByOutput:
        case SoftmaxGradient:
        case OuterProduct:
        case BiasGradient:
        case SquaredError:
        case Descend: return {.codeBytes = 400};
        case ConvolveBack:
        case DepthwiseBack:
        case FindPositions:
        case PositionsBack:
        case MaxPoolBack:
        case AveragePoolBack: return {.codeBytes = 900};
        case FilterGradient:
        case DepthwiseFilterGradient: return {.codeBytes = 1600};
        case Adam:
            return {.codeBytes = 3200};
            // These call the C library.
        default: return {0, 76, 0, 0, 2600};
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
    return 50 + size.value * 7 / 10;
}

Bytes codeSizeOf(PortableKernel kernel) {
    return Bytes(loopCostsOf(kernel).codeBytes);
}

}  // namespace arenascope
