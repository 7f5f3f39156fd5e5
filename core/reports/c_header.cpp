#include "core/reports/c_header.h"

#include <algorithm>
#include <set>

#include "core/formats/origin.h"
#include "core/ir/op_names.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

std::string macroWord(std::string_view text) {
    std::string word(text);
    std::ranges::transform(word, word.begin(), [](unsigned char letter) {
        return std::isalnum(letter) != 0 ? std::toupper(letter) : '_';
    });
    return word;
}

std::string macroPrefix(const Schedule& schedule) {
    const std::string word = macroWord(Path(originName(schedule)).stem().string());
    return !word.empty() && std::isalpha(word.front()) != 0 ? word : "MODEL_" + word;
}

/// Also safe inside a comment: nothing in it can end one, continue a line or form a trigraph.
std::string cLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const bool plain = letter >= ' ' && letter <= '~' &&
                           std::string_view("\"\\?*").find(letter) == std::string_view::npos;
        literal +=
            plain ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return literal + '"';
}

std::string sizeMacros(const Plan& plan, const std::string& prefix) {
    Bytes alignment = 16_B;
    for (const Buffer& buffer : plan.schedule.buffers) {
        alignment = std::max(alignment, buffer.alignment);
    }
    std::string parts;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        parts += fmt::format(" *   {:>10}  arena {}: {}\n", plan.arenas[arena].bytes, arena,
                             cLiteral(plan.schedule.arenas[arena].name));
    }
    for (const OutsidePart& part : plan.outside) {
        parts += fmt::format(" *   {:>10}  {}{}\n", part.bytes, cLiteral(part.name),
                             part.exact ? "" : ", an estimate");
    }
    return fmt::format(
        R"(/* The RAM to set aside; for TFLite Micro, the size of the tensor arena. It is the sum of:
{1} */
#define {0}_ARENA_SIZE {2}
#define {0}_ARENA_ALIGNMENT {3}

/* The part of it that the offsets below lie in. */
#define {0}_PLANNED_SIZE {4}

/* Unless all of these are 0, read the findings of `arenascope plan` before relying on the size. */
#define {0}_SIZE_IS_ESTIMATE {5:d}
#define {0}_HAS_UNKNOWN_SIZES {6:d}
#define {0}_HAS_ERRORS {7:d}
)",
        prefix, parts, plan.requiredBytes, alignment, plan.totalBytes, plan.estimated, plan.hasUnknownSizes,
        plan.hasErrors());
}

std::string offsetTable(const Plan& plan, const std::string& prefix) {
    std::string rows;
    std::size_t count = 0;
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        if (const Buffer& buffer = plan.schedule.buffers[id]; buffer.arena.valid()) {
            rows += fmt::format("    {{{}, {}, {}, {}, {}}}, /* {} */\n", buffer.graph, buffer.tensor,
                                buffer.arena, plan.offsets[id], buffer.size,
                                cLiteral(std::string(trimmed(buffer.key + " " + buffer.name))));
            ++count;
        }
    }
    std::string text = fmt::format("\n#define {}_BUFFER_COUNT {}\n", prefix, count);
    if (count > 0) {
        text += fmt::format(R"(
typedef struct {{
    int32_t subgraph;
    int32_t tensor; /* -1 for scratch. */
    int32_t arena;
    {1} offset;
    {1} size;
}} {0}_buffer;

static const {0}_buffer {0}_buffers[] = {{
{2}}};
)",
                            lowerCase(prefix), plan.totalBytes > Bytes(UINT32_MAX) ? "uint64_t" : "uint32_t",
                            rows);
    }
    return text;
}

std::string operatorMacros(const Schedule& schedule, const std::string& prefix) {
    std::set<std::string> types;
    for (const Step& step : schedule.steps) {
        if (step.phase == Phase::Forward && step.op.valid()) {
            types.insert(step.type);
        }
    }
    if (types.empty()) {
        return {};
    }
    std::string calls;
    std::string customs;
    for (const std::string& type : types) {
        if (const std::string method = resolverMethod(type); method.empty()) {
            customs += fmt::format("/* Register this custom operator yourself: {} */\n", cLiteral(type));
        } else {
            calls += fmt::format("        (resolver).{}(); /* {} */ \\\n", method, type);
        }
    }
    return fmt::format(R"(
/* For tflite::MicroMutableOpResolver<{0}_OPERATOR_COUNT>. */
#define {0}_OPERATOR_COUNT {1}
#define {0}_REGISTER_OPERATORS(resolver) \
    do {{ \
{2}    }} while (0)
{3})",
                       prefix, types.size(), calls, customs);
}

}  // namespace

std::string resolverMethod(std::string_view type) {
    static const std::map<std::string_view, std::string_view> irregular{
        {"BATCH_MATMUL", "AddBatchMatMul"},
        {"CUMSUM", "AddCumSum"},
        {"PADV2", "AddPadV2"},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", "AddUnidirectionalSequenceLSTM"},
    };
    if (irregular.contains(type)) {
        return std::string(irregular.at(type));
    }
    if (opCodeNamed(type) == OpCode::CUSTOM) {
        return {};
    }
    std::string method = "Add";
    char previous = '_';
    for (const char letter : type) {
        if (letter != '_') {
            method += std::isalpha(previous) != 0 ? static_cast<char>(std::tolower(letter)) : letter;
        }
        previous = letter;
    }
    return method;
}

std::string planHeader(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const std::string prefix = macroPrefix(schedule);
    return fmt::format(R"(/* The memory plan of {1}, written by arenascope:
 * {2}. */
#ifndef {0}_PLAN_H
#define {0}_PLAN_H

#include <stdint.h>

{3}{4}{5}
#endif
)",
                       prefix, cLiteral(originName(schedule)), setupText(schedule.options),
                       sizeMacros(plan, prefix), operatorMacros(schedule, prefix), offsetTable(plan, prefix));
}

}  // namespace arenascope
