#include "core/reports/c_header.h"

#include <algorithm>
#include <locale>
#include <set>

#include "core/formats/origin.h"
#include "core/ir/op_names.h"
#include "core/planning/firmware/firmware.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/resource_variables.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/bank_sections.h"
#include "core/reports/c_array.h"
#include "core/reports/c_builds.h"
#include "core/reports/c_start_up.h"
#include "core/reports/c_text.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/workflows/other_builds.h"

namespace arenascope {
namespace {

/// What the runtime, as it ships, makes of the plan's file. Null if that cannot be told from this plan.
PlanPtr stockPlanOf(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    PlanOptions options = schedule.options;
    if (!givesArenaSize(options) || options.whatIf.any() ||
        std::ranges::count(plan.findings, FindingKind::Resized, &Finding::kind) > 0) {
        return nullptr;
    }
    if (!options.runtime.name || (!schedule.model && isStock(options))) {
        return std::make_shared<Plan>(plan);
    }
    options.runtime.overlap = options.training.layerScope = false;
    if (traitsOf(options).fixedAlignment.contains(options.training.mode)) {
        options.runtime.alignment.reset();
    }
    if (!isStock(options)) {
        options.runtime.planner.reset();
    }
    return schedule.model ? tryPlan(schedule.model, options) : nullptr;
}

std::string partsComment(const Plan& plan) {
    std::string parts;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        parts += fmt::format(" *   {:>10}  arena {}: {}\n", plan.arenas[arena].bytes, arena,
                             cLiteral(plan.schedule.arenas[arena].name));
    }
    for (const OutsidePart& part : plan.outside) {
        parts += fmt::format(" *   {:>10}  {}{}\n", part.bytes, cLiteral(part.name),
                             part.exact ? "" : ", an estimate");
    }
    return parts;
}

/// The device places the buffers by itself, so only the stock planner's size is offered as the arena's.
std::string arenaSizeMacros(const Plan& plan, const PlanPtr& stock, const std::string& prefix) {
    const PlanOptions& options = plan.schedule.options;
    std::string text =
        fmt::format("/* No arena size is given: {}. */\n",
                    givesArenaSize(options) ? "this is not the plan that the runtime makes of this file"
                                            : "no runtime that ships makes this plan");
    if (stock) {
        const std::string meaning = traitsOf(options).hasOneBlock ? "The size of TFLite Micro's tensor arena"
                                    : options.runtime.name
                                        ? fmt::format("The RAM that {} needs", nameOf(*options.runtime.name))
                                        : "The RAM to set aside";
        text = fmt::format("/* {}. It is the sum of:\n{} */\n#define {}_ARENA_SIZE {}\n", meaning,
                           partsComment(*stock), prefix, stock->requiredBytes);
    }
    if (!plan.schedule.options.whatIf.any() && (!stock || stock->offsets != plan.offsets)) {
        text += fmt::format(R"(
/* The runtime does not choose the offsets below. Only firmware that imposes them needs no more than this. */
#define {}_OWN_PLAN_SIZE {}

)",
                            prefix, plan.requiredBytes);
    }
    return text;
}

BuildNeed needOfPlan(const Plan& plan) {
    const SplitSizes split = plan.schedule.split.value_or(SplitSizes{.alignment = 1_B});
    return {plan.requiredBytes, split.headPart(plan.totalBytes), split.tailPart, firstErrorOf(plan)};
}

std::string sizeMacros(const Plan& plan, const std::string& prefix) {
    const PlanPtr stock = stockPlanOf(plan);
    std::string split;
    if (stock && stock->schedule.split) {
        const SplitSizes& sizes = *stock->schedule.split;
        split = cSplitMacros(stock->verdict, sizes.headPart(stock->totalBytes), sizes.tailPart,
                             std::array{resourceVariablesOf(plan.schedule)}, prefix);
    }
    std::string builds;
    if (stock && traitsOf(stock->schedule.options).hasKernelLibraries) {
        const auto needOn = [&](const Device& build) {
            return stock->schedule.model ? std::optional(needOfPlan(*planOnBuild(*stock, build)))
                                         : std::nullopt;
        };
        builds = cSizesOfBuilds(stock->schedule.options.device, needOfPlan(*stock), needOn, prefix,
                                !split.empty());
    }
    return fmt::format(R"({1}#define {0}_ARENA_ALIGNMENT {2}
{7}
/* The bytes that the offsets below lie in. */
#define {0}_PLANNED_SIZE {3}

/* Unless all of these are 0, read the findings of `arenascope plan` before relying on the size. */
#define {0}_SIZE_IS_ESTIMATE {4:d}
#define {0}_HAS_UNKNOWN_SIZES {5:d}
#define {0}_HAS_ERRORS {6:d}
)",
                       prefix, arenaSizeMacros(plan, stock, prefix), arenaAlignmentOf(plan), plan.totalBytes,
                       plan.estimated, plan.hasUnknownSizes,
                       plan.hasErrors() || (stock && stock->hasErrors()), split + builds);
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

}  // namespace

Bytes arenaAlignmentOf(const Plan& plan) {
    Bytes alignment = 16_B;
    for (const Buffer& buffer : plan.schedule.buffers) {
        alignment = std::max(alignment, buffer.alignment);
    }
    return alignment;
}

bool givesArenaSize(const PlanOptions& options) {
    return !options.runtime.name || traitsOf(options).ships;
}

std::string cSplitMacros(const std::optional<Verdict>& verdict, Bytes headPart, Bytes tailPart,
                         std::span<const std::int64_t> variables, const std::string& prefix) {
    if (!verdict || verdict->banks.size() < 2) {
        return {};
    }
    std::string code;
    for (const std::string& line :
         splitArenaCode(verdict, prefix + "_HEAD_SIZE", prefix + "_TAIL_SIZE", variables)) {
        code += code.empty()
                    ? " The verdict counts on this, with your\n * linker script's names for the banks:\n"
                    : "";
        code += fmt::format(" *   {}\n", line);
    }
    return fmt::format(R"(
/* Two buffers that do instead of the one arena, and may lie in different banks.{3} */
#define {0}_HEAD_SIZE {1}
#define {0}_TAIL_SIZE {2}
)",
                       prefix, headPart, tailPart, code);
}

std::string cKernelGuards(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    if (!options.runtime.name) {
        return {};
    }
    if (!traitsOf(options).hasOneBlock) {
        return fmt::format(R"(
#if defined(TF_LITE_STATIC_MEMORY) || defined(TENSORFLOW_LITE_MICRO_MICRO_INTERPRETER_H_)
#error "These sizes are for the runtime {}, not for TFLite Micro. Plan again with --runtime tflm."
#endif
)",
                           nameOf(*options.runtime.name));
    }
    return plan.schedule.model ? cOverlapGuards(overlapHazards(plan)) : "";
}

std::string cOperatorMacros(const std::set<std::string>& types, const std::string& prefix) {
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

std::string resolverMethod(std::string_view type) {
    static const std::map<std::string_view, std::string_view> irregular{
        {"BATCH_MATMUL", "AddBatchMatMul"},
        {"CUMSUM", "AddCumSum"},
        {"PADV2", "AddPadV2"},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", "AddUnidirectionalSequenceLSTM"},
        {"CIRCULAR_BUFFER", "AddCircularBuffer"},
        {"TFLM_DECODE", "AddDecode"},
        {"TFLite_Detection_PostProcess", "AddDetectionPostprocess"},
        {"ethos-u", "AddEthosU"},
    };
    if (irregular.contains(type)) {
        return std::string(irregular.at(type));
    }
    static const std::set<std::string_view> signalOperators{"Delay",
                                                            "Energy",
                                                            "FftAutoScale",
                                                            "FilterBank",
                                                            "FilterBankLog",
                                                            "FilterBankSpectralSubtraction",
                                                            "FilterBankSquareRoot",
                                                            "Framer",
                                                            "Irfft",
                                                            "OverlapAdd",
                                                            "PCAN",
                                                            "Rfft",
                                                            "Stacker",
                                                            "Window"};
    if (constexpr std::string_view signal = "Signal";
        type.starts_with(signal) && signalOperators.contains(type.substr(signal.size()))) {
        return fmt::format("Add{}", type.substr(signal.size()));
    }
    if (opCodeNamed(type) == OpCode::CUSTOM) {
        return {};
    }
    std::string method = "Add";
    char previous = '_';
    for (const char letter : type) {
        if (letter != '_') {
            method += std::isalpha(previous, std::locale::classic())
                          ? std::tolower(letter, std::locale::classic())
                          : letter;
        }
        previous = letter;
    }
    return method;
}

std::string planHeader(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    require(!traitsOf(schedule.options).generatesCode,
            "`arenascope compile` writes the header of a compiled plan, together with its program");
    const std::string prefix = cMacroName(cIdentifier(originName(schedule)));
    const std::string startUp = traitsOf(schedule.options).hasOneBlock
                                    ? cOperatorMacros(operatorTypesOf(schedule), prefix) +
                                          cVariablesMacros(std::array{resourceVariablesOf(schedule)}, prefix)
                                    : "";
    return fmt::format(R"(/* The memory plan of {1}, written by arenascope:
 * {2}.
{7} */
#ifndef {0}_PLAN_H
#define {0}_PLAN_H

#include <stdint.h>
{6}
{3}{4}{5}
#endif
)",
                       prefix, cLiteral(originName(schedule)), setupText(schedule.options),
                       sizeMacros(plan, prefix), startUp, offsetTable(plan, prefix), cKernelGuards(plan),
                       cCommentLines(provenanceSection(plan)));
}

}  // namespace arenascope
