#pragma once

#include "core/planning/runtimes/tflm/sdks/sdks.h"

// The functions that the table of SDKs points to.

namespace arenascope::tflm {

/// Reports wrong results, as "CAUSE, which SDK FAULT; CURE".
void reportSdkFault(Preparation& kernel, std::string_view cause, std::string_view fault,
                    std::string_view cure);

/// Refuses the operator, as "CAUSE, which SDK FAULT; CURE".
void refuseInSdk(Preparation& kernel, std::string_view cause, std::string_view fault, std::string_view cure);

/// Upstream as it was at the end of 2024 and before.
namespace of_2024 {
void prepare(Preparation& kernel, const KernelRules& library);
void check(Preparation& kernel);
}  // namespace of_2024

/// Upstream as it was when Zephyr 4.4 copied it. The older copies have the same faults.
namespace of_2025 {
void prepare(Preparation& kernel, const KernelRules& library);
void check(Preparation& kernel);
}  // namespace of_2025

namespace arduino {
void prepare(Preparation& kernel, const KernelRules& library);
void check(Preparation& kernel);
void addFindings(Schedule& schedule, const ModelNeeds& needs);
}  // namespace arduino

/// esp-tflite-micro 1.3.3 with ESP-NN 1.1.2.
namespace esp_1_3 {
void prepare(Preparation& kernel, const KernelRules& library);
void check(Preparation& kernel);
void checkTail(ModelNeeds& needs);
}  // namespace esp_1_3

/// Whichever ESP-NN a new project gets. With other kernels, these change nothing.
namespace newest_esp_nn {
void prepare(Preparation& kernel, const KernelRules& library);
void addFindings(Schedule& schedule, const ModelNeeds& needs);
}  // namespace newest_esp_nn

}  // namespace arenascope::tflm
