#include "core/planning/runtimes/tflm/sdks/sdks.h"

#include <algorithm>

#include "core/base/text.h"

namespace arenascope::tflm {
namespace {

using enum OpCode;

const std::vector<SdkRules>& sdkTable() {
    static const std::vector<OpCode> addedIn2025{DYNAMIC_UPDATE_SLICE, REDUCE_ALL, REDUCE_MIN, REVERSE_V2};
    static const std::vector<SdkRules> table{
        {.sdk = Sdk::Upstream, .title = "TFLite Micro"},
        {.sdk = Sdk::Arduino,
         .title = "Arduino's library",
         .hasStaticMemory = false,
         .missingOperators = {BATCH_MATMUL, DYNAMIC_UPDATE_SLICE, EMBEDDING_LOOKUP, REDUCE_ALL, REDUCE_MIN,
                              REVERSE_V2},
         .missingCustomOperators = {"TFLM_DECODE", "Signal", "ethos-u"}},
        {.sdk = Sdk::Pico,
         .title = "pico-tflmicro",
         .missingOperators = addedIn2025,
         .missingCustomOperators = {"TFLM_DECODE", "ethos-u"}},
        {.sdk = Sdk::Zephyr41,
         .title = "Zephyr 4.1's module",
         .hasStaticMemory = false,
         .missingOperators = addedIn2025,
         .missingCustomOperators = {"TFLM_DECODE"}},
        {.sdk = Sdk::Zephyr44, .title = "Zephyr 4.4's module", .hasStaticMemory = false},
        {.sdk = Sdk::Esp13,
         .title = "esp-tflite-micro 1.3.3",
         .missingOperators = addedIn2025,
         .missingCustomOperators = {"TFLM_DECODE"}},
        {.sdk = Sdk::Esp14, .title = "esp-tflite-micro 1.4.0"},
    };
    return table;
}

bool lacksKernel(const SdkRules& rules, const Operator& op) {
    const auto beginsName = [&](std::string_view start) { return op.customName.starts_with(start); };
    return op.code == CUSTOM ? std::ranges::any_of(rules.missingCustomOperators, beginsName)
                             : lacksOperator(rules.sdk, op.code);
}

std::string_view replacementOf(const Operator& op) {
    switch (op.code) {
        case DYNAMIC_UPDATE_SLICE: return "tile the original model again for this SDK, or use CONCATENATION";
        case BATCH_MATMUL: return "use FULLY_CONNECTED, with the converter's unfold_batchmatmul";
        case EMBEDDING_LOOKUP: return "use GATHER";
        case REDUCE_MIN: return "use REDUCE_MAX of the negated values";
        case REVERSE_V2: return "use STRIDED_SLICE with a stride of -1";
        default: return "export the model without it";
    }
}

}  // namespace

const SdkRules& sdkRulesOf(Sdk sdk) {
    return *std::ranges::find(sdkTable(), sdk, &SdkRules::sdk);
}

bool lacksOperator(Sdk sdk, OpCode code) {
    return std::ranges::count(sdkRulesOf(sdk).missingOperators, code) > 0;
}

void checkSdkHasOperator(Preparation& kernel) {
    const Operator& op = *kernel.operands.op;
    const SdkRules& rules = sdkRulesOf(kernel.device.sdk);
    if (!lacksKernel(rules, op)) {
        return;
    }
    std::string others;
    for (const SdkRules& other : sdkTable()) {
        if (!lacksKernel(other, op) && !kernelsOffered(other.sdk, kernel.device.cpu).empty()) {
            others += fmt::format("{}{}", others.empty() ? "" : ", ", nameOf(other.sdk));
        }
    }
    kernel.refuse(fmt::format("has no kernel in {}; {}, or build with an SDK that has it ({})", rules.title,
                              replacementOf(op), others));
}

}  // namespace arenascope::tflm
