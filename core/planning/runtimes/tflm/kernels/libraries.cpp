#include "core/planning/runtimes/tflm/kernels/libraries.h"

#include <algorithm>

namespace arenascope::tflm {

const KernelRules& kernelRulesOf(KernelLibrary library) {
    static constexpr std::array table{
        KernelRules{KernelLibrary::Reference, reference::prepare, reference::check, "the reference kernels",
                    true},
        KernelRules{KernelLibrary::CmsisNn, cmsis_nn::prepare, cmsis_nn::check,
                    "CMSIS-NN's kernels, optimised for speed and built with GCC"},
        KernelRules{KernelLibrary::EspNn, esp_nn::prepare, esp_nn::check, "ESP-NN's kernels"},
    };
    return *std::ranges::find(table, library, &KernelRules::library);
}

OptionsLayout optionsLayoutOf(OpCode code, const Device& device) {
    using enum OpCode;
    const auto byEnumSize = [&](OptionsLayout withOneByte, Bytes withFourBytes) {
        return device.enumSize == 1_B ? withOneByte : OptionsLayout{withFourBytes};
    };
    // clang-format off
    switch (code) {
        case AVERAGE_POOL_2D: case MAX_POOL_2D: case L2_POOL_2D: return {40_B};
        case RESHAPE: case SQUEEZE: return {36_B};
        case CONV_2D: case DEPTHWISE_CONV_2D: return {28_B};
        case STRIDED_SLICE: return {24_B};
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return {16_B};
        case TRANSPOSE_CONV: return byEnumSize({16_B}, 20_B);
        case FULLY_CONNECTED: return byEnumSize({5_B, 1_B}, 16_B);
        case SVDF: return byEnumSize({8_B}, 12_B);
        case ADD: case SUB: case CAST: return byEnumSize({2_B, 1_B}, 8_B);
        case ARG_MAX: case ARG_MIN: case DIV: case MUL: case L2_NORMALIZATION: case MIRROR_PAD: case SHAPE:
            return byEnumSize({1_B, 1_B}, 4_B);
        case CONCATENATION: case GATHER: case IF: case WHILE: case PACK: case UNPACK: return {8_B};
        case CALL_ONCE: case DEPTH_TO_SPACE: case SPACE_TO_DEPTH: case LEAKY_RELU: case SOFTMAX: case SPLIT:
        case SPLIT_V: return {4_B};
        case BATCH_MATMUL: return {3_B, 1_B};
        case CUMSUM: case RESIZE_BILINEAR: case RESIZE_NEAREST_NEIGHBOR: return {2_B, 1_B};
        case MEAN: case SUM: case REDUCE_MAX: case REDUCE_MIN: case REDUCE_ALL: return {1_B, 1_B};
        case VAR_HANDLE: return {device.pointerSize * 2, device.pointerSize};
        default: return {};
    }
    // clang-format on
}

}  // namespace arenascope::tflm
