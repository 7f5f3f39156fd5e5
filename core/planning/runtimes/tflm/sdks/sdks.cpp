#include "core/planning/runtimes/tflm/sdks/sdks.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm {
namespace {

using enum OpCode;

bool lacksKernel(const SdkRules& rules, const Preparation& kernel) {
    const auto beginsName = [&](std::string_view start) {
        return kernel.operands.op->customName.starts_with(start);
    };
    return kernel.code() == CUSTOM ? std::ranges::any_of(rules.missingCustomOperators, beginsName)
                                   : lacksOperator(rules.sdk, kernel.code());
}

bool lacksType(const SdkRules& rules, const Preparation& kernel) {
    return kernel.in(0) != nullptr &&
           std::ranges::count(rules.missingTypes, std::pair(kernel.code(), kernel.in(0)->type)) > 0;
}

/// Those that are built for the device's CPU.
std::string sdksThatRun(const Preparation& kernel) {
    std::string names;
    for (const std::string_view name : namesOf(Sdk{})) {
        const SdkRules& other = sdkRulesOf(parseName<Sdk>(name, "SDK"));
        if (!lacksKernel(other, kernel) && !lacksType(other, kernel) &&
            !kernelsOffered(other.sdk, kernel.device.cpu).empty()) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
        }
    }
    return names;
}

std::string_view replacementOf(OpCode code) {
    switch (code) {
        case DYNAMIC_UPDATE_SLICE: return "tile the original model again for this SDK, or use CONCATENATION";
        case BATCH_MATMUL: return "use FULLY_CONNECTED, with the converter's unfold_batchmatmul";
        case EMBEDDING_LOOKUP: return "use GATHER";
        case REDUCE_MIN: return "use REDUCE_MAX of the negated values";
        case REVERSE_V2: return "use STRIDED_SLICE with a stride of -1";
        default: return "export the model without it";
    }
}

void refuseWhatIsMissing(Preparation& kernel, const SdkRules& rules) {
    if (lacksKernel(rules, kernel)) {
        kernel.refuse(fmt::format("has no kernel in {}; {}, or build with an SDK that has it ({})",
                                  rules.title, replacementOf(kernel.code()), sdksThatRun(kernel)));
    } else if (kernel.isInvoked && lacksType(rules, kernel)) {
        kernel.refuse(
            fmt::format("reads {}, which its kernel in {} lacks; use another type there, or build with an "
                        "SDK that has it ({})",
                        typeName(kernel.in(0)->type), rules.title, sdksThatRun(kernel)));
    }
}

void prepareBuiltin(Preparation& kernel, const SdkRules& rules) {
    const bool isUnpacked = rules.leavesInt4ToReference && hasType(kernel.in(1), ElementType::Int4);
    const KernelRules& library =
        kernelRulesOf(isUnpacked ? KernelLibrary::Reference : libraryOf(kernel.code(), kernel.device));
    if (rules.prepare != nullptr) {
        rules.prepare(kernel, library);
    } else {
        library.prepare(kernel);
    }
    if (const auto data = rules.kernelData.find(kernel.code()); data != rules.kernelData.end()) {
        kernel.needs.initial.front().bytes = data->second;
    }
    library.check(kernel);
    for (const auto check : rules.checks) {
        check(kernel);
    }
}

std::string sentenceAbout(const Preparation& kernel, std::string_view cause, std::string_view fault,
                          std::string_view cure) {
    return fmt::format("{}, which {} {}; {}", cause, sdkRulesOf(kernel.device.sdk).title, fault, cure);
}

}  // namespace

bool lacksOperator(Sdk sdk, OpCode code) {
    return std::ranges::count(sdkRulesOf(sdk).missingOperators, code) > 0;
}

KernelLibrary libraryOf(OpCode code, const Device& device) {
    return std::ranges::count(sdkRulesOf(device.sdk).leftToReference, code) > 0 ? KernelLibrary::Reference
                                                                                : device.kernels;
}

void prepareInSdk(Preparation& kernel) {
    const SdkRules& rules = sdkRulesOf(kernel.device.sdk);
    refuseWhatIsMissing(kernel, rules);
    if (kernel.code() == CUSTOM) {
        custom::prepare(kernel);
    } else {
        prepareBuiltin(kernel, rules);
    }
    if (!rules.hasAssertions && kernel.needs.fault &&
        kernel.needs.fault->outcome == Outcome::FailedAssertion) {
        kernel.needs.fault.reset();
    }
}

void reportSdkFault(Preparation& kernel, std::string_view cause, std::string_view fault,
                    std::string_view cure) {
    kernel.reportFault(Outcome::WrongResults, sentenceAbout(kernel, cause, fault, cure));
}

void refuseInSdk(Preparation& kernel, std::string_view cause, std::string_view fault, std::string_view cure) {
    kernel.refuse(sentenceAbout(kernel, cause, fault, cure));
}

}  // namespace arenascope::tflm
