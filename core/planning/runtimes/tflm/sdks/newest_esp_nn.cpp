// esp-tflite-micro accepts any later ESP-NN, so a new project gets one that we have not run. These are the
// size functions of its repository after 1.2.3: at 406825bf for the ESP32-S3, and at f56492b7 for plain C.

#include <algorithm>

#include "core/base/sentence.h"
#include "core/planning/runtimes/tflm/kernels/esp_nn.h"
#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm::newest_esp_nn {
namespace {

std::int64_t wholePadding(const WindowAxis& axis) {
    const std::int64_t overhang = (axis.output - 1) * axis.stride + axis.filter - axis.input;
    return std::max(axis.paddingBefore(), overhang);
}

std::int64_t outputPixels(const Convolution& shape) {
    return shape.rows.output * shape.columns.output;
}

std::int64_t dividedUp(std::int64_t count, std::int64_t divisor) {
    return (count + divisor - 1) / divisor;
}

Bytes s3Convolution(const Convolution& shape) {
    const std::int64_t channels = shape.inputChannels;
    const std::int64_t outputs = shape.outputChannels;
    if (shape.hasFilter(3) && channels % 16 == 0 && outputs >= 16) {
        return outputPixels(shape) >= 16 ? 16'480_B + productOf({40, shape.window()})
                                         : 32_B + 4_B * outputs + productOf({outputs + 1, shape.window()});
    }
    if (esp_nn::isMatrixProduct(shape)) {
        const Bytes transposed =
            shape.rows.input * shape.columns.input >= 8 ? 16_B * roundUp(channels, 8) : 0_B;
        const Bytes panel = channels * outputs > 24'576 ? 16'384_B : 0_B;
        return 64_B + std::max(transposed, 24_B * channels + std::max(8_B * outputs, panel));
    }
    const std::int64_t windowRow = productOf({shape.columns.filter, channels}).value;
    if (windowRow < 16 && shape.window() >= 16) {
        return 0_B;  // No more than in 1.2.3.
    }
    return 64_B + 4_B * outputs + productOf({shape.rows.filter, outputs, roundUp(windowRow, 16)}) +
           esp_nn::paddedInput(shape, wholePadding(shape.columns), wholePadding(shape.rows));
}

/// The padded input, or as many of its rows as fit into 40 KiB with the filter.
Bytes s3PaddedRows(const Convolution& shape) {
    const Bytes whole = esp_nn::paddedInput(shape, wholePadding(shape.columns), wholePadding(shape.rows));
    if (whole <= 40'960_B) {
        return whole;
    }
    const Bytes row = productOf({shape.columns.input + wholePadding(shape.columns), shape.inputChannels});
    const std::int64_t fitting = (40'928_B - esp_nn::depthwiseFilter(shape)).value / row.value;
    return 16_B +
           row * std::min(std::max<std::int64_t>(fitting, 3), shape.rows.input + wholePadding(shape.rows));
}

Bytes s3Depthwise(const Convolution& shape, Bytes released) {
    const std::int64_t channels = shape.inputChannels;
    const WindowAxis& columns = shape.columns;
    if (shape.outputChannels != channels) {
        return released;
    }
    if (columns.input == 1 && columns.output == 1 && columns.filter == 1 && columns.stride == 1 &&
        shape.rows.filter <= 32 && channels % 16 == 0) {
        return 64_B + 4_B * channels + productOf({2, shape.window()});
    }
    if (shape.hasFilter(3) && channels % 16 == 0) {
        return 16_B + esp_nn::depthwiseFilter(shape) + s3PaddedRows(shape);
    }
    return shape.hasFilter(3) && channels % 8 == 0 && channels > 8 ? released + 12_B * roundUp(channels, 16)
                                                                   : released;
}

/// It copies as many windows, as int16, as fit into 16 KiB.
Bytes plainConvolution(const Convolution& shape) {
    const std::int64_t copy = 2 * roundUp(shape.window(), 4);
    const std::int64_t windows = std::min(outputPixels(shape), (16'352 - copy) / (copy + 4));
    return windows < 1 ? 0_B : Bytes(20 + copy * (windows + 1) + 4 * windows);
}

/// It takes as many channels at once as fit into 16 KiB, in passes of about equal size.
Bytes plainDepthwise(const Convolution& shape) {
    const WindowAxis& columns = shape.columns;
    const std::int64_t channels = shape.inputChannels;
    if (!shape.hasFilter(3) || channels < 1 || columns.output < 1) {
        return 0_B;
    }
    const std::int64_t sums =
        productOf({4, columns.output, std::min(shape.rows.output, 13 / shape.rows.stride + 1)}).value;
    const std::int64_t plane = productOf({32, (columns.output - 1) * columns.stride + 3 +
                                                  std::max<std::int64_t>(columns.stride - 2, 0)})
                                   .value;
    const std::int64_t fitting = (16'380 - sums) / plane;
    if (fitting < 1) {
        return 0_B;
    }
    const std::int64_t even = dividedUp(channels, dividedUp(channels, fitting));
    const std::int64_t atOnce = roundUp(even, 4) <= std::min(fitting, channels) ? roundUp(even, 4) : even;
    return Bytes(4 + sums + atOnce * plane);
}

Bytes largestScratch(const Preparation& kernel) {
    const Convolution shape(kernel);
    const Bytes released = esp_nn::convolutionScratchOf(kernel);
    const bool isDepthwise = kernel.code() == OpCode::DEPTHWISE_CONV_2D;
    switch (kernel.device.simd) {
        case Simd::Pie:
            return std::max(released, isDepthwise ? s3Depthwise(shape, released) : s3Convolution(shape));
        case Simd::None: return isDepthwise ? plainDepthwise(shape) : plainConvolution(shape);
        default: return released;
    }
}

}  // namespace

void prepare(Preparation& kernel, const KernelRules& library) {
    if (library.library != KernelLibrary::EspNn) {
        return library.prepare(kernel);
    }
    esp_nn::prepareWith(kernel, largestScratch);
    kernel.doubt(Knowledge::Estimated);
}

void addFindings(Schedule& schedule, const ModelNeeds& needs) {
    if (needs.device.kernels == KernelLibrary::EspNn) {
        schedule.assumptions.emplace_back(
            sentence("A new project gets a later ESP-NN than 1.2.3, so each convolution is given the larger "
                     "of what 1.2.3 and the later source ask for. With {} the sizes are exact for 1.2.3.",
                     mention("sdk", "esp-1.4")));
    }
}

}  // namespace arenascope::tflm::newest_esp_nn
