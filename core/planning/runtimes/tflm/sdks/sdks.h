#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

// An SDK ships TFLite Micro of some date, built with flags of its own. The rules in tflm/kernels are those of
// upstream, and this folder says what each SDK changes.

namespace arenascope::tflm {

struct SdkRules {
    Sdk sdk = Sdk::Upstream;
    const char* title = "";  ///< As the subject of a sentence.

    /// Built with TF_LITE_STATIC_MEMORY, which leaves fields out of the operators' records and the
    /// descriptors.
    bool hasStaticMemory = true;

    std::vector<OpCode> missingOperators;
    std::vector<std::string_view> missingCustomOperators;  ///< How their names begin.
};

const SdkRules& sdkRulesOf(Sdk sdk);

/// Upstream has a kernel for it, and this SDK has none.
bool lacksOperator(Sdk sdk, OpCode code);

/// Refuses the operator if the device's SDK lacks it, and names the SDKs for that CPU which have it.
void checkSdkHasOperator(Preparation& kernel);

}  // namespace arenascope::tflm
