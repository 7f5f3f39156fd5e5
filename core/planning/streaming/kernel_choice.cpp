#include "core/planning/streaming/kernel_choice.h"

#include <algorithm>

#include "core/planning/instructions/cmsis_nn_scratch.h"
#include "core/planning/streaming/portable_costs.h"

namespace arenascope {
namespace {

WindowAxis windowAxisOf(const as_axis& axis) {
    return {axis.input, axis.output, axis.filter, axis.stride, axis.dilation, axis.padding};
}

/// As CMSIS-NN's kernel gets it.
WindowGeometry geometryOfCall(const RowPart& part, Range rows) {
    const as_layer& layer = part.settings->fields;
    if (layer.loops > 0) {
        const auto places = viewAs<std::int32_t>(part.settings->places.values.bytes);
        const std::int64_t elements = places[places.size() - 4];
        return {.rows = {rows.count(), rows.count()}, .inputChannels = elements, .outputChannels = elements};
    }
    WindowGeometry geometry{.inputChannels = layer.input_channels, .outputChannels = layer.output_channels};
    if (part.kernel != PortableKernel::DenseS8) {
        const Range read = part.sources.front().rowsRead(rows);
        geometry.rows = windowAxisOf(layer.rows);
        geometry.rows.padding = read.begin - geometry.rows.start(rows.begin);
        geometry.rows.input = read.count();
        geometry.rows.output = rows.count();
        geometry.columns = windowAxisOf(layer.columns);
        geometry.inputChannels /= part.kernel == PortableKernel::ConvolveS8 ? layer.groups : 1;
    }
    return geometry;
}

/// The library counts in 16 bits, and some of its kernels go wrong on a window that lies all in the padding.
bool suitsCmsis(const as_layer& layer) {
    const auto suits = [](const WindowAxis& axis) {
        return axis.padding < axis.span() && axis.start(axis.output - 1) < axis.input &&
               axis.input + 2 * axis.span() + axis.stride < INT16_MAX;
    };
    const std::int64_t window = std::int64_t{layer.rows.filter} * layer.columns.filter * layer.input_channels;
    return suits(windowAxisOf(layer.rows)) && suits(windowAxisOf(layer.columns)) && window < INT16_MAX &&
           layer.output_channels < INT16_MAX;
}

bool isUnpaddedPoint(const as_axis& axis) {
    return axis.filter == 1 && axis.padding == 0;
}

/// Each row of both inputs is one line, and the rows follow each other.
bool walksStraight(const RowPart& part) {
    const auto places = viewAs<std::int32_t>(part.settings->places.values.bytes);
    constexpr std::size_t loopsOfOneLine = 3;
    if (places.size() != 4 * loopsOfOneLine) {
        return false;
    }
    const bool rowsFollow = places[4] == 1 || (places[5] == places[8] && places[6] == places[8]);
    return rowsFollow && places[9] == 1 && places[10] == 1;
}

std::vector<CmsisKernel> depthwiseKernels(const as_layer& layer, Simd simd) {
    using enum CmsisKernel;
    if (layer.input_channels != layer.output_channels || layer.rows.dilation > 1 ||
        layer.columns.dilation > 1) {
        return {DepthwisePlain};
    }
    if (simd == Simd::Helium) {
        return {DepthwiseBuffered};
    }
    // That kernel reads the middle column of every window unasked.
    const WindowAxis columns = windowAxisOf(layer.columns);
    if (layer.rows.filter == 3 && columns.filter == 3 && columns.padding <= 1 &&
        columns.start(columns.output - 1) + 1 < columns.input) {
        return {Depthwise3x3};
    }
    return simd == Simd::Dsp ? std::vector{DepthwisePlain, DepthwiseBuffered} : std::vector{DepthwisePlain};
}

/// The one with the least scratch comes first. The library's wrappers choose by the image's height, and its
/// kernels for one row and for transposed convolutions have faults, so none of those is ever called.
std::vector<CmsisKernel> cmsisKernelsFor(const RowPart& part, Range rows, const Device& device) {
    using enum CmsisKernel;
    const as_layer& layer = part.settings->fields;
    if (device.kernels != KernelLibrary::CmsisNn ||
        (layer.loops == 0 && layer.rows.stride > 0 && layer.columns.stride > 0 && !suitsCmsis(layer))) {
        return {};
    }
    switch (part.kernel) {
        case PortableKernel::ConvolveS8:
            return isUnpaddedPoint(layer.rows) && isUnpaddedPoint(layer.columns) && layer.groups == 1
                       ? std::vector{Pointwise, Convolution}
                       : std::vector{Convolution};
        case PortableKernel::DepthwiseS8: return depthwiseKernels(layer, device.simd);
        case PortableKernel::DenseS8:
            return rows == part.rows ? std::vector{Dense} : std::vector<CmsisKernel>();
        case PortableKernel::MaxPoolS8: return {MaxPool};
        case PortableKernel::AddS8:
            return walksStraight(part) ? std::vector{Add} : std::vector<CmsisKernel>();
        case PortableKernel::MultiplyS8:
            return walksStraight(part) ? std::vector{Multiply} : std::vector<CmsisKernel>();
        default: return {};
    }
}

Bytes scratchOfPart(CmsisKernel kernel, const RowPart& part, Simd simd) {
    return alignUp(cmsisScratchOf(kernel, geometryOfCall(part, {0, 1}), simd), 4_B);
}

}  // namespace

RowProgram rowProgramFor(const Model& model, const PlanOptions& options) {
    const Device device = options.device.resolved();
    return rowProgramOf(
        model, entryGraph(model, options.shapes.signature),
        {options.runtime.inputRows, device.kernels == KernelLibrary::CmsisNn && device.simd != Simd::Helium});
}

KernelChoice chooseKernel(const RowPart& part, Range rows, Bytes scratch, const Device& device) {
    KernelChoice best{.instructions = portableInstructions(part, rows)};
    for (const CmsisKernel kernel : cmsisKernelsFor(part, rows, device)) {
        const KernelChoice choice{kernel, scratchOfPart(kernel, part, device.simd),
                                  instructionsOf(kernel, geometryOfCall(part, rows), device.simd)};
        if (choice.scratch <= scratch && choice.instructions < best.instructions) {
            best = choice;
        }
    }
    return best;
}

ScratchNeed scratchNeedOf(const RowLayer& layer, const Device& device) {
    if (layer.parts.empty()) {
        return {};
    }
    const RowPart& part = layer.parts.front();
    const std::vector<CmsisKernel> kernels = cmsisKernelsFor(part, part.rows, device);
    if (kernels.empty()) {
        return {};
    }
    const Bytes wanted = scratchOfPart(kernels.back(), part, device.simd);
    const auto instructionsWith = [&](Bytes scratch) {
        return chooseKernel(part, part.shareOf(part.rows), scratch, device).instructions;
    };
    // On an image of one channel, CMSIS-NN's convolution can be slower than the portable one.
    const bool isVital = instructionsWith(wanted) < instructionsWith(0_B);
    return {isVital ? scratchOfPart(kernels.front(), part, device.simd) : 0_B, wanted};
}

KernelChoice chooseKernels(const RowLayer& layer, Range rows, Bytes scratch, const Device& device) {
    KernelChoice all;
    for (const RowPart& part : layer.parts) {
        if (const Range own = part.shareOf(rows); !own.empty()) {
            const KernelChoice choice = chooseKernel(part, own, scratch, device);
            all.scratch = std::max(all.scratch, choice.scratch);
            all.instructions += choice.instructions;
        }
    }
    return all;
}

}  // namespace arenascope
