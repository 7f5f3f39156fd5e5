#include "core/devices/build_marks.h"

namespace arenascope {
namespace {

bool isZephyr(const Device& device) {
    return device.sdk == Sdk::Zephyr41 || device.sdk == Sdk::Zephyr44;
}

bool isCortexM(const Device& device, Simd simd) {
    return device.simd == simd && usualDevice(device.cpu).kernels == KernelLibrary::CmsisNn;
}

}  // namespace

std::span<const BuildMark> sdkMarks() {
    using enum KernelLibrary;
    static constexpr std::array marks{
        // The Pico's port defines ARDUINO too, and so does Arduino's core for the ESP32, which has
        // Espressif's.
        BuildMark{"Arduino's library", "defined(ARDUINO) && !defined(TF_LITE_STATIC_MEMORY)",
                  [](const Device& device) { return device.sdk == Sdk::Arduino; }},
        BuildMark{"Zephyr with CMSIS-NN", "defined(CONFIG_TENSORFLOW_LITE_MICRO_CMSIS_NN_KERNELS)",
                  [](const Device& device) { return isZephyr(device) && device.kernels == CmsisNn; }},
        BuildMark{"Zephyr with the reference kernels", "defined(CONFIG_TENSORFLOW_LITE_MICRO)",
                  [](const Device& device) { return isZephyr(device) && device.kernels == Reference; }},
        BuildMark{"Zephyr", "defined(__ZEPHYR__)", isZephyr},
        BuildMark{"a recent esp-tflite-micro", "defined(ESP_PLATFORM) && defined(ARENASCOPE_RECENT_TFLM)",
                  [](const Device& device) { return device.kernels == EspNn && device.sdk != Sdk::Esp13; }},
        BuildMark{"esp-tflite-micro", "defined(ESP_PLATFORM) || defined(ESP_NN)",
                  [](const Device& device) { return device.kernels == EspNn; }},
        BuildMark{"the Pico's port", "defined(ARDUINO)",
                  [](const Device& device) { return device.sdk == Sdk::Pico; }},
        // Zephyr's module is upstream's source, built without this macro.
        BuildMark{"a build without TF_LITE_STATIC_MEMORY",
                  "defined(__arm__) && defined(TENSORFLOW_LITE_MICRO_MICRO_INTERPRETER_H_) && "
                  "!defined(TF_LITE_STATIC_MEMORY)",
                  isZephyr},
        BuildMark{
            "upstream with CMSIS-NN", "defined(CMSIS_NN)",
            [](const Device& device) { return device.sdk == Sdk::Upstream && device.kernels == CmsisNn; }},
    };
    return marks;
}

std::span<const BuildMark> cpuMarks() {
    static constexpr std::array marks{
        BuildMark{"a Cortex-M with Helium", "defined(__ARM_FEATURE_MVE)",
                  [](const Device& device) { return isCortexM(device, Simd::Helium); }},
        BuildMark{"a Cortex-M with the DSP extension",
                  "defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && defined(__ARM_FEATURE_DSP) && "
                  "!defined(__ARM_FEATURE_MVE)",
                  [](const Device& device) { return isCortexM(device, Simd::Dsp); }},
        BuildMark{"a Cortex-M without the DSP extension",
                  "defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(__ARM_FEATURE_DSP)",
                  [](const Device& device) { return isCortexM(device, Simd::None); }},
        BuildMark{"an ESP32-S3", "defined(CONFIG_IDF_TARGET_ESP32S3)",
                  [](const Device& device) { return device.simd == Simd::Pie; }},
        BuildMark{"an ESP32-P4", "defined(CONFIG_IDF_TARGET_ESP32P4)",
                  [](const Device& device) { return device.simd == Simd::RiscvPie; }},
    };
    return marks;
}

std::string_view conditionOf(KernelLibrary kernels) {
    switch (kernels) {
        case KernelLibrary::CmsisNn:
            // Without its own module, a Zephyr application has a copy of TFLite Micro that we cannot see.
            return "(defined(CMSIS_NN) || defined(ARDUINO) || "
                   "defined(CONFIG_TENSORFLOW_LITE_MICRO_CMSIS_NN_KERNELS) || "
                   "(defined(__ZEPHYR__) && !defined(CONFIG_TENSORFLOW_LITE_MICRO)))";
        case KernelLibrary::EspNn: return "(defined(ESP_NN) || defined(ESP_PLATFORM))";
        case KernelLibrary::Reference: break;
    }
    return {};
}

}  // namespace arenascope
