#pragma once

#include <span>

#include "core/devices/device.h"

namespace arenascope {

/// What a firmware's own sources can tell of the build that they are part of. Most SDKs keep CMSIS_NN and
/// ESP_NN to themselves, so these go by other macros.
struct BuildMark {
    std::string_view name;
    std::string_view condition;  ///< For the C preprocessor.
    bool (*mayBe)(const Device&) = nullptr;
};

/// Lines that define what some conditions ask for.
constexpr std::string_view probesOfMarks = R"(#ifdef __has_include
#  if __has_include("tensorflow/lite/micro/kernels/dynamic_update_slice.h")
#    define ARENASCOPE_RECENT_TFLM
#  endif
#endif
)";

/// The first whose condition holds applies.
std::span<const BuildMark> sdkMarks();

/// At most one holds.
std::span<const BuildMark> cpuMarks();

/// Holds in any build that has, or may have, this library's kernels. Empty for the reference kernels.
std::string_view conditionOf(KernelLibrary kernels);

}  // namespace arenascope
