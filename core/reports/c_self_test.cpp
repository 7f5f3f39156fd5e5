#include "core/reports/c_self_test.h"

#include "core/base/text.h"
#include "core/reports/c_start_up.h"
#include "core/reports/c_text.h"

namespace arenascope {
namespace {

constexpr std::size_t valuesPerLine = 8;

constexpr std::string_view interpreterUsage = R"( With TFLite Micro:
 *
 *     void* inputs[] = {interpreter.input(0)->data.data};
 *     const void* outputs[] = {interpreter.output(0)->data.data};
 *     auto invoke = [](void* self) -> int { return static_cast<tflite::MicroInterpreter*>(self)->Invoke(); };
)";

std::string cTypeOf(ElementType type) {
    if (type == ElementType::Float32) {
        return "float";
    }
    return type == ElementType::Bool ? "uint8_t" : fmt::format("{}_t", typeName(type));
}

std::string cNumber(ElementType type, double value) {
    return type == ElementType::Float32 ? fmt::format("{:.8e}f", value) : fmt::format("{:.0f}", value);
}

std::string expectedTable(const SelfTest::Output& output, const std::string& name) {
    std::string table = fmt::format("static const {} {}[{}][{}] = {{\n", cTypeOf(output.type), name,
                                    output.expected.size(), output.expected.front().size());
    for (const std::vector<double>& run : output.expected) {
        table += "    {";
        for (std::size_t index = 0; index < run.size(); ++index) {
            table += index == 0 ? "" : index % valuesPerLine == 0 ? ",\n     " : ", ";
            table += cNumber(output.type, run[index]);
        }
        table += "},\n";
    }
    return table + "};\n\n";
}

std::string fillingLoop(const SelfTest::Input& input, std::size_t index) {
    const std::string value = input.isIndex
                                  ? "sample < 0"
                                  : fmt::format("(float)sample * {:#}f + {:#}f", input.scale, input.offset);
    return fmt::format(R"(        for (int32_t i = 0; i < {0}; ++i) {{
            if (i % holds[run] == 0) {{
                state = state * {1}u + {2}u;
            }}
            const int32_t sample = ((int32_t)(state >> 24) - 128) / divisors[run];
            (({3}*)inputs[{4}])[i] = ({3})({5});
        }}
)",
                       input.elements, SelfTest::multiplier, SelfTest::increment, cTypeOf(input.type), index,
                       value);
}

/// The comparison is negated so that a NaN counts as wrong.
std::string comparingLoop(const SelfTest::Output& output, std::size_t index, const std::string& table) {
    const ElementType wide = output.type == ElementType::Float32 ? output.type : ElementType::Int64;
    return fmt::format(R"(        for (int32_t i = 0; i < {0}; ++i) {{
            const {1} error = ({1})((const {2}*)outputs[{3}])[i * {4}] - {5}[run][i];
            wrong += !(error >= -{6} && error <= {6});
        }}
)",
                       output.expected.front().size(), cTypeOf(wide), cTypeOf(output.type), index,
                       output.stride, table, cNumber(wide, output.tolerance));
}

}  // namespace

std::string cSelfTestSource(const SelfTest& test, const Path& file, std::string_view usage) {
    const std::string name = cIdentifier(file);
    std::vector<std::int32_t> holds;
    std::vector<std::int32_t> divisors;
    for (const SelfTest::Pattern pattern : SelfTest::patterns) {
        holds.push_back(pattern.hold);
        divisors.push_back(pattern.divisor);
    }
    std::string tables;
    std::string filling;
    std::string comparing;
    for (std::size_t index = 0; index < test.inputs.size(); ++index) {
        filling += fillingLoop(test.inputs[index], index);
    }
    for (std::size_t index = 0; index < test.outputs.size(); ++index) {
        const std::string table = fmt::format("{}_expected{}", name, index);
        tables += expectedTable(test.outputs[index], table);
        comparing += comparingLoop(test.outputs[index], index, table);
    }
    const std::string declaration = fmt::format(
        "int {}_run(void* const* inputs, const void* const* outputs, int (*invoke)(void*), void* context)",
        name);
    const std::string head =
        isCHeader(file) ? "static inline "
                        : fmt::format("#ifdef __cplusplus\nextern \"C\"\n#endif\n{};\n\n", declaration);
    const std::string variables = usage.empty() ? cVariablesComment(std::array{test.resourceVariables}) : "";
    return fmt::format(
        R"(/* A self-test for {model}, written by arenascope.
 *
 * It runs the model {runs} times on seeded inputs, and gives the number of output values that differ from the
 * original model's by more than rounding: 0 is a pass. It gives -1 if `invoke` does not return 0.
 * Pass the data of the model's {inputs} and {outputs}, before any other run.{usage} *     int wrong = {name}_run(inputs, outputs, invoke, {context});
{variables} */
{guard}#include <stdint.h>

{tables}{head}{declaration} {{
    static const int32_t holds[] = {{{holds}}};
    static const int32_t divisors[] = {{{divisors}}};
    uint32_t state = {seed};
    int wrong = 0;
    for (int run = 0; run < {runs}; ++run) {{
{filling}        if (invoke(context) != 0) {{
            return -1;
        }}
{comparing}    }}
    return wrong;
}}
)",
        fmt::arg("model", cLiteral(test.modelName)), fmt::arg("runs", SelfTest::patterns.size()),
        fmt::arg("inputs", counted(std::ssize(test.inputs), "input")),
        fmt::arg("outputs", counted(std::ssize(test.outputs), "output")), fmt::arg("name", name),
        fmt::arg("usage", usage.empty() ? interpreterUsage : usage),
        fmt::arg("context", usage.empty() ? "&interpreter" : "arena"),
        fmt::arg("guard", isCHeader(file) ? "#pragma once\n\n" : ""), fmt::arg("tables", tables),
        fmt::arg("head", head), fmt::arg("declaration", declaration),
        fmt::arg("holds", fmt::to_string(fmt::join(holds, ", "))),
        fmt::arg("divisors", fmt::to_string(fmt::join(divisors, ", "))), fmt::arg("seed", SelfTest::seed),
        fmt::arg("variables", variables.empty() ? "" : " *\n" + variables), fmt::arg("filling", filling),
        fmt::arg("comparing", comparing));
}

std::string selfTestSummary(const SelfTest& test, const Path& file) {
    return fmt::format(
        "Wrote a self-test to {}\n{}", file.string(),
        test.outputsVary()
            ? ""
            : "warning: All its inputs give the same outputs, so it may pass on a broken model.\n");
}

}  // namespace arenascope
