// The reference kernels write their outputs in order, so the distances of the operator rules hold for them.
// CMSIS-NN keeps that order too, except in the integer convolutions below.

#include <algorithm>

#include "core/devices/build_marks.h"
#include "core/ir/array.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/window_geometry.h"
#include "core/planning/checking/kernel_overlaps.h"

namespace arenascope {
namespace {

/// Helium's depthwise kernel finishes the whole image for this many channels before it takes the next ones.
constexpr std::int64_t heliumChannelsPerPass = 124;

/// Helium's 1 x 1 convolution works on this many pixels at once, and writes them one channel after another.
constexpr std::int64_t heliumPixelsAtOnce = 4;

/// Floats go to the reference kernels.
bool isIntegerLayer(const Operands& operands, OpCode code) {
    return operands.op->code == code && !isFloating(operands.input().type);
}

/// The kernel goes over the whole image once for each group.
bool isGroupedConvolution(const Operands& operands) {
    return isIntegerLayer(operands, OpCode::CONV_2D) &&
           operands.input(1).shape.back() != operands.input().shape.back();
}

/// With int8 input, a 1 x 1 filter and no stride, a convolution is run as one matrix product.
bool isOneProduct(const Operands& operands) {
    const WindowGeometry window = windowGeometry(operands);
    return operands.input().type == ElementType::Int8 && window.rows.filter == 1 &&
           window.columns.filter == 1 && window.rows.stride == 1 && window.columns.stride == 1;
}

std::optional<Bytes> cmsisNnDistance(const Operands& operands, std::size_t slot) {
    const std::optional<Bytes> inOrder = safeDistance(operands, slot);
    // The matrix product writes two channels of every pixel, and then reads the input again from its start.
    if (!inOrder || isGroupedConvolution(operands) ||
        (isIntegerLayer(operands, OpCode::CONV_2D) && isOneProduct(operands))) {
        return std::nullopt;
    }
    return inOrder;
}

std::optional<Bytes> heliumDistance(const Operands& operands, std::size_t slot) {
    const std::optional<Bytes> inOrder = safeDistance(operands, slot);
    if (!inOrder || isGroupedConvolution(operands)) {
        return std::nullopt;
    }
    const bool depthwise = isIntegerLayer(operands, OpCode::DEPTHWISE_CONV_2D);
    if (!depthwise && !isIntegerLayer(operands, OpCode::CONV_2D)) {
        return inOrder;
    }
    const WindowGeometry window = windowGeometry(operands);
    const std::int64_t read = window.inputChannels;
    const std::int64_t made = window.outputChannels;
    if (depthwise && read == made && read > heliumChannelsPerPass) {
        return std::nullopt;
    }
    // A depthwise convolution of one input channel is run as an ordinary one.
    if ((depthwise && read > 1) || !isOneProduct(operands)) {
        return inOrder;
    }
    const std::int64_t laterPixels =
        std::max<std::int64_t>(window.rows.input * window.columns.input - heliumPixelsAtOnce, 0);
    return std::max(*inOrder,
                    Bytes(heliumPixelsAtOnce * made + std::max<std::int64_t>(made - read, 0) * laterPixels));
}

}  // namespace

bool convertsBytes(const Operands& operands) {
    return operands.op->code == OpCode::QUANTIZE && operands.input().type == ElementType::UInt8 &&
           operands.output().type == ElementType::Int8;
}

std::span<const OverlapRules> allOverlapRules() {
    static const std::array table{
        OverlapRules{
            .name = "the reference kernels",
            .serves = [](const Device& device) { return device.kernels == KernelLibrary::Reference; },
            .distance = safeDistance},
        OverlapRules{.name = "CMSIS-NN without Helium",
                     .serves =
                         [](const Device& device) {
                             return device.kernels == KernelLibrary::CmsisNn && device.simd != Simd::Helium;
                         },
                     .distance = cmsisNnDistance,
                     .buildCondition = fmt::format("{} && !defined(__ARM_FEATURE_MVE)",
                                                   conditionOf(KernelLibrary::CmsisNn))},
        OverlapRules{.name = "CMSIS-NN with Helium",
                     .serves =
                         [](const Device& device) {
                             return device.kernels == KernelLibrary::CmsisNn && device.simd == Simd::Helium;
                         },
                     .distance = heliumDistance,
                     .buildCondition = fmt::format("{} && defined(__ARM_FEATURE_MVE)",
                                                   conditionOf(KernelLibrary::CmsisNn))},
        OverlapRules{.name = "ESP-NN",
                     .serves = [](const Device& device) { return device.kernels == KernelLibrary::EspNn; },
                     .distance =
                         [](const Operands& operands, std::size_t slot) {
                             return convertsBytes(operands) ? safeDistance(operands, slot) : std::nullopt;
                         },
                     .examined = false,
                     .buildCondition = std::string(conditionOf(KernelLibrary::EspNn))},
    };
    return table;
}

}  // namespace arenascope
