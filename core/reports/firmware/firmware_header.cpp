#include "core/reports/firmware/firmware_header.h"

#include <algorithm>

#include "core/planning/options/runtime_traits.h"
#include "core/reports/c_builds.h"
#include "core/reports/c_header.h"
#include "core/reports/c_start_up.h"
#include "core/reports/c_text.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/workflows/other_builds.h"

namespace arenascope {
namespace {

void requireStockPlans(const Firmware& firmware) {
    for (const PlanPtr& plan : firmware.plans) {
        const PlanOptions& options = plan->schedule.options;
        require((isStock(options) || !traitsOf(options).ships) && !options.whatIf.any() &&
                    std::ranges::count(plan->findings, FindingKind::Resized, &Finding::kind) == 0,
                "the runtime on a device would plan these files differently, so no arena size is given; "
                "leave out --planner, --overlap, --batch, --shape and what-if options");
    }
}

std::string usageComment(const Firmware& firmware) {
    std::string models;
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        const Plan& plan = *firmware.plans[model];
        models += fmt::format(" *   {}. {}{}\n", model + 1, cLiteral(firmware.nameOf(model)),
                              firmware.shared ? "" : fmt::format(": {} bytes", plan.requiredBytes));
    }
    if (!firmware.shared) {
        return fmt::format(
            "/* The RAM that {} needs{}. It is the sum of:\n{} */\n",
            nameOf(traitsOf(firmware.options).runtime),
            givesArenaSize(firmware.options) ? "" : ", whose plans no runtime that ships makes", models);
    }
    return fmt::format(
        R"(/* The size of the one tensor arena. Make one allocator with tflite::MicroAllocator::Create(arena, size) and
 * give it to each model's MicroInterpreter. Call AllocateTensors once for each model, in this order:
{} * Run one model at a time. Fill its inputs just before Invoke, and copy its outputs out before another
 * model runs. */
)",
        models);
}

BuildNeed needOfFirmware(const Firmware& firmware) {
    const auto faulty = std::ranges::find_if(firmware.plans, &Plan::hasErrors);
    const SharedArena shared = firmware.shared.value_or(SharedArena{});
    return {firmware.requiredBytes, shared.headPart, shared.tailPart,
            faulty != firmware.plans.end() ? firstErrorOf(**faulty) : ""};
}

std::optional<BuildNeed> needOfFirmwareOn(const Firmware& firmware, const Device& build) {
    std::vector<PlanPtr> plans;
    for (const PlanPtr& plan : firmware.plans) {
        if (!plan->schedule.model) {
            return std::nullopt;
        }
        plans.push_back(planOnBuild(*plan, build));
    }
    return needOfFirmware(makeFirmware(std::move(plans), {}));
}

}  // namespace

std::string firmwareHeader(const Firmware& firmware, const Path& file) {
    requireStockPlans(firmware);
    const std::string prefix = cMacroName(cIdentifier(file));
    std::set<std::string> guards;
    Bytes alignment;
    for (const PlanPtr& plan : firmware.plans) {
        guards.insert(cKernelGuards(*plan));
        alignment = std::max(alignment, arenaAlignmentOf(*plan));
    }
    const auto& shared = firmware.shared;
    const std::vector<std::int64_t> variables = resourceVariablesOfEach(firmware);
    std::string sizes;
    if (shared) {
        sizes = cSplitMacros(firmware.verdict, shared->headPart, shared->tailPart, variables, prefix);
        sizes += cSizesOfBuilds(
            firmware.options.device, needOfFirmware(firmware),
            [&](const Device& build) { return needOfFirmwareOn(firmware, build); }, prefix, !sizes.empty());
    }
    return fmt::format(
        R"(/* The memory of a firmware with {1}, written by arenascope:
 * {2}.
{12} */
#ifndef {0}_ARENA_H
#define {0}_ARENA_H
{3}
{4}#define {0}_{13}_SIZE {5}
#define {0}_ARENA_ALIGNMENT {6}
{7}
/* Unless all of these are 0, read the findings of `arenascope plan` before relying on the size. */
#define {0}_SIZE_IS_ESTIMATE {8:d}
#define {0}_HAS_UNKNOWN_SIZES {9:d}
#define {0}_HAS_ERRORS {10:d}
{11}
#endif
)",
        prefix, counted(std::ssize(firmware.plans), "model"), cLiteral(setupText(firmware.options)),
        fmt::join(guards, ""), usageComment(firmware), firmware.requiredBytes, alignment, sizes,
        firmware.estimated, firmware.hasUnknownSizes, firmware.hasErrors,
        shared ? cOperatorMacros(firmware.operators, prefix) + cVariablesMacros(variables, prefix) : "",
        cCommentLines(provenanceSection(firmware)), givesArenaSize(firmware.options) ? "ARENA" : "OWN_PLAN");
}

}  // namespace arenascope
