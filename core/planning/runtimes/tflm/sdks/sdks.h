#pragma once

#include "core/planning/runtimes/tflm/kernels/libraries.h"
#include "core/planning/runtimes/tflm/model_needs.h"

// An SDK ships TFLite Micro of some date, built with flags of its own. The rules in tflm/kernels are those of
// upstream, and this folder says what each SDK changes.

namespace arenascope::tflm {

struct SdkRules {
    Sdk sdk = Sdk::Upstream;
    const char* title = "";  ///< As the subject of a sentence.
    const char* build = "";  ///< What the sizes hold for.

    /// Built with TF_LITE_STATIC_MEMORY, which leaves fields out of the operators' records and the
    /// descriptors.
    bool hasStaticMemory = true;
    bool hasAssertions = true;  ///< The macro ARDUINO turns them off, with or without NDEBUG.

    /// Its allocator reads an offline plan from the start again for each subgraph, and passes over the
    /// offsets of variable tensors.
    bool hasEarlyOfflinePlans = false;
    std::int64_t wordsOfResourceVariable = 5;

    std::vector<OpCode> missingOperators;
    std::vector<std::string_view> missingCustomOperators;      ///< How their names begin.
    std::vector<std::pair<OpCode, ElementType>> missingTypes;  ///< Of the first input.

    /// The operators for which its kernel library, unlike upstream's, has no kernel of its own.
    std::vector<OpCode> leftToReference;
    bool leavesInt4ToReference = false;

    std::map<OpCode, OptionsLayout> optionLayouts;  ///< Where they are not upstream's.
    std::map<OpCode, Bytes> kernelData;             ///< Likewise.

    /// Prepares an operator in place of the kernel library, to which it hands those that it has not changed.
    void (*prepare)(Preparation&, const KernelRules& library) = nullptr;
    std::vector<void (*)(Preparation&)> checks;  ///< They follow the library's.
    void (*checkTail)(ModelNeeds&) = nullptr;    ///< For faults that depend on where allocations fall.
    void (*addFindings)(Schedule&, const ModelNeeds&) = nullptr;  ///< About the model as a whole.
};

const SdkRules& sdkRulesOf(Sdk sdk);

/// Upstream has a kernel for it, and this SDK has none.
bool lacksOperator(Sdk sdk, OpCode code);

/// The library whose kernel runs the operator.
KernelLibrary libraryOf(OpCode code, const Device& device);

/// What the operator's kernel allocates and gets wrong, as the device's SDK ships it.
void prepareInSdk(Preparation& kernel);

}  // namespace arenascope::tflm
