// Each row was read off the SDK's source, beside upstream's at 90b983c2b.

#include <algorithm>

#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm {
namespace {

using enum OpCode;

/// What pico-tflmicro, Zephyr 4.1 and esp-tflite-micro 1.3.3 have in common.
SdkRules copyOf2024(Sdk sdk, const char* title, const char* build) {
    using enum ElementType;
    return {.sdk = sdk,
            .title = title,
            .build = build,
            .missingOperators = {DYNAMIC_UPDATE_SLICE, REDUCE_ALL, REDUCE_MIN, REVERSE_V2},
            .missingCustomOperators = {"TFLM_DECODE"},
            .missingTypes = {{GREATER, Int16},
                             {PACK, Int16},
                             {PRELU, Int16},
                             {RELU, Int16},
                             {SUB, Int32},
                             {TRANSPOSE, Int16},
                             {UNPACK, Int16}},
            .leftToReference = {PAD, PADV2, TRANSPOSE},
            .kernelData = {{MEAN, 40_B}, {SUM, 40_B}, {REDUCE_MAX, 40_B}},
            .prepare = of_2024::prepare,
            .checks = {of_2024::check, of_2025::check}};
}

template <typename Item>
void extend(std::vector<Item>& list, std::initializer_list<Item> items) {
    list.insert(list.end(), items);
}

SdkRules arduinoRules() {
    using enum ElementType;
    SdkRules rules =
        copyOf2024(Sdk::Arduino, "Arduino's library",
                   "Arduino's library Chirale_TensorFlowLite 2.0.0, without TF_LITE_STATIC_MEMORY");
    rules.hasStaticMemory = false;
    rules.hasAssertions = false;
    rules.hasEarlyOfflinePlans = true;
    rules.wordsOfResourceVariable = 4;
    extend(rules.missingOperators, {BATCH_MATMUL, EMBEDDING_LOOKUP});
    extend<std::string_view>(rules.missingCustomOperators, {"Signal", "ethos-u"});
    extend(rules.missingTypes, {{ADD, Int32}, {CAST, Bool}, {DIV, Int32}, {SLICE, Bool}});
    for (const OpCode code : {AVERAGE_POOL_2D, EXPAND_DIMS, MAX_POOL_2D, MAXIMUM, MINIMUM, RELU6, RSQRT,
                              SQUARED_DIFFERENCE, UNIDIRECTIONAL_SEQUENCE_LSTM}) {
        rules.missingTypes.emplace_back(code, Int16);
    }
    extend(rules.leftToReference, {MAXIMUM, MINIMUM, TRANSPOSE_CONV, UNIDIRECTIONAL_SEQUENCE_LSTM});
    rules.leavesInt4ToReference = true;
    rules.optionLayouts = {{CONV_2D, {24_B}}, {FULLY_CONNECTED, {4_B, 1_B}}, {STRIDED_SLICE, {20_B}}};
    rules.kernelData.insert({{RELU6, 2_B}, {SELECT_V2, 2_B}, {SVDF, 36_B}});
    rules.prepare = arduino::prepare;
    rules.checks = {arduino::check, of_2024::check, of_2025::check};
    rules.addFindings = arduino::addFindings;
    return rules;
}

SdkRules picoRules() {
    SdkRules rules = copyOf2024(Sdk::Pico, "pico-tflmicro", "pico-tflmicro of December 2024");
    rules.hasAssertions = false;
    rules.missingCustomOperators.emplace_back("ethos-u");
    extend(rules.leftToReference, {MAXIMUM, MINIMUM});
    return rules;
}

SdkRules zephyr41Rules() {
    SdkRules rules = copyOf2024(Sdk::Zephyr41, "Zephyr 4.1's module",
                                "Zephyr 4.1's tflite-micro module, without TF_LITE_STATIC_MEMORY");
    rules.hasStaticMemory = false;
    return rules;
}

SdkRules esp13Rules() {
    SdkRules rules =
        copyOf2024(Sdk::Esp13, "esp-tflite-micro 1.3.3", "esp-tflite-micro 1.3.3 and ESP-NN 1.1.2");
    rules.kernelData[CONV_2D] =
        56_B;  // It leaves out the index of the scratch request, and writes it anyway.
    rules.prepare = esp_1_3::prepare;
    rules.checks.push_back(esp_1_3::check);
    rules.checkTail = esp_1_3::checkTail;
    return rules;
}

}  // namespace

const SdkRules& sdkRulesOf(Sdk sdk) {
    static const std::array table{
        SdkRules{.sdk = Sdk::Upstream,
                 .title = "TFLite Micro",
                 .build = "TFLite Micro as upstream builds it",
                 .prepare = newest_esp_nn::prepare,
                 .addFindings = newest_esp_nn::addFindings},
        arduinoRules(),
        picoRules(),
        zephyr41Rules(),
        SdkRules{.sdk = Sdk::Zephyr44,
                 .title = "Zephyr 4.4's module",
                 .build = "Zephyr 4.4's tflite-micro module, without TF_LITE_STATIC_MEMORY",
                 .hasStaticMemory = false,
                 .prepare = of_2025::prepare,
                 .checks = {of_2025::check}},
        esp13Rules(),
        SdkRules{.sdk = Sdk::Esp14,
                 .title = "esp-tflite-micro 1.4.0",
                 .build = "esp-tflite-micro 1.4.0 and ESP-NN 1.2.3"},
    };
    return *std::ranges::find(table, sdk, &SdkRules::sdk);
}

}  // namespace arenascope::tflm
