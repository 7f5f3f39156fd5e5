#include "core/reports/rewrite_report.h"

#include <cmath>

#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/plan_sections.h"
#include "core/rewrite/place/place.h"

namespace arenascope {

namespace {

using Lines = std::vector<std::string>;

std::string changeLine(std::string_view label, std::int64_t before, std::int64_t after,
                       std::string (*spell)(std::int64_t) = groupedDigits) {
    const double change =
        static_cast<double>(after - before) / static_cast<double>(std::max<std::int64_t>(before, 1));
    return fmt::format(
        "  {:<14}{:>13} {:>13}{}", label, spell(before), spell(after),
        before == 0 ? "" : fmt::format("   {}{}", change < 0 ? "-" : "+", fractionText(std::abs(change))));
}

void addFigures(Lines& lines, const Rewrite& before, const Rewrite& after) {
    lines.push_back(fmt::format("  {:<14}{:>13} {:>13}", "", "before", "after"));
    lines.push_back(changeLine(traitsOf(after.plan->schedule.options).hasOneBlock ? "head" : "arena",
                               before.plan->totalBytes.value, after.plan->totalBytes.value));
    lines.push_back(changeLine("required", before.costs.arena.value, after.costs.arena.value) +
                    (after.plan->estimated ? " (estimate)" : ""));
    lines.push_back(changeLine("file", before.costs.file.value, after.costs.file.value));
    if (after.costs.addedCode > 0_B) {
        lines.push_back(changeLine("with new code", before.costs.flash().value, after.costs.flash().value) +
                        " (estimate)");
    }
    if (after.tiled != Tiled::No) {
        lines.push_back(changeLine("bytes copied", before.costs.copied.value, after.costs.copied.value));
        lines.push_back(changeLine("operators", before.costs.operators, after.costs.operators));
        lines.push_back(changeLine("multiply-adds", before.costs.multiplyAdds, after.costs.multiplyAdds));
    }
    if (after.costs.extraTime &&
        (after.tiled != Tiled::No || after.costs.instructions != before.costs.instructions)) {
        lines.push_back(changeLine("instructions", before.costs.instructions, after.costs.instructions,
                                   instructionsText) +
                        " (estimate)");
    }
    lines.emplace_back();
}

void addChanges(Lines& lines, const Plan& before, const Rewrite& best, const PlanOptions& options) {
    const Plan& after = *best.plan;
    std::ranges::transform(best.changes, std::back_inserter(lines), printable);
    if (best.keepsInputs && !options.runtime.keepInput) {
        lines.emplace_back("The original's offline plan keeps the inputs, and so does this one.");
    }
    if (after.schedule.options.runtime.scratch != options.runtime.scratch) {
        lines.push_back("The indexes in --scratch have changed; plan the new model with " +
                        flagsOf(after.schedule.options));
    }
    if (before.hasErrors() && !after.hasErrors()) {
        lines.push_back("The original's plan had an error, which is gone: " +
                        printable(before.findings.front().message));
    }
    if (!options.device.cpu && !overlapHazards(before).empty()) {
        lines.emplace_back("The original's overlaps are not safe on every device, so they are gone.");
    }
    if (options.runtime.overlap && std::ranges::any_of(after.overlaps, &BufferId::valid)) {
        lines.push_back(fmt::format("Outputs overlap their inputs at distances that are safe on {}.",
                                    overlapRulesOf(options.device.resolved()).name));
    }
    if (!best.costs.addedOperators.empty()) {
        lines.push_back(printable(fmt::format("The firmware must now also register {}.",
                                              fmt::join(best.costs.addedOperators, ", "))));
    }
    if (best.costs.addedCode > 0_B) {
        lines.push_back(fmt::format(
            "That links about {} more code, as measured on a Cortex-M4{}.", roundedSize(best.costs.addedCode),
            flashHoldsCode(options.budget, options.device) ? ", which is counted against the flash"
            : options.budget.flash ? ". Without --flash-reserve, only the file is held against --flash"
                                   : ""));
    }
}

void addTilings(Lines& lines, const Rewrites& rewrites, const PlanOptions& options) {
    if (rewrites.best().tiled == Tiled::No) {
        lines.push_back(
            "Not tiled. " +
            (rewrites.whyNotTiled.empty()
                 ? "No tiling was found that saves clearly more than its operators add to the tail."
                 : rewrites.whyNotTiled));
        return;
    }
    lines.emplace_back(
        "Keep the offline plan in the file: without it, a tiled model may need more than the original.");
    const bool isTimed = rewrites.best().costs.extraTime.has_value();
    lines.push_back(fmt::format("\n  {:>13} {:>11}{} {:>10}", "required", "extra work",
                                isTimed ? "  extra time" : "", "operators"));
    for (const Rewrite& choice : rewrites.choices) {
        lines.push_back(fmt::format(
            "  {:>13} {:>9.1f} %{} {:>10}{}{}", groupedDigits(choice.costs.arena.value),
            100 * choice.costs.extraWork,
            isTimed ? fmt::format(" {:>9} %", std::llround(100 * choice.costs.extraTime.value_or(0))) : "",
            choice.costs.operators,
            choice.tiled == Tiled::InALoop ? "   a loop"
            : choice.tiled == Tiled::No    ? "   not tiled"
                                           : "",
            &choice == &rewrites.best() ? "   written" : ""));
    }
    lines.emplace_back(isTimed ? "Work is multiply-adds, and time is estimated instructions. --budget picks "
                                 "the fastest that fits."
                               : "Work is multiply-adds; the copies take time on top, for which there is no "
                                 "estimate here.\n--budget picks the least work that fits.");
    if (isTimed) {
        lines.emplace_back(
            "The times hold for a build with -O2 and NDEBUG. With assertions, the copies take longer.");
    }
    if (!options.device.sdk) {
        lines.emplace_back(
            "The file suits every SDK. With --sdk, a loop is tried too where yours has the operators.");
    }
}

void addWarnings(Lines& lines, const Rewrite& best, const PlanOptions& options) {
    if (const OverlapRules& kernels = overlapRulesOf(options.device.resolved());
        options.runtime.overlap && !kernels.examined) {
        lines.push_back(
            fmt::format("No overlap is known to be safe on {}, so --overlap does nothing.", kernels.name));
    }
    const std::vector<std::string>& warnings = best.verification.get().warnings;
    for (const std::string& warning : warnings) {
        lines.push_back("warning: " + warning);
    }
    if (!options.device.cpu && (best.keepsInputs || !warnings.empty())) {
        lines.emplace_back(
            "The file is made for any device. One made for yours, with --cpu or --board, may need less.");
    }
    for (const Finding& finding : best.plan->findings) {
        if (finding.level == Level::Error) {
            lines.push_back("error: " + printable(finding.message));
        }
    }
}

}  // namespace

std::string rewriteSummary(const Rewrites& rewrites, const PlanOptions& options, const Passes& passes,
                           const Path& file) {
    const Rewrite& best = rewrites.best();
    const RuntimeTraits& runtime = traitsOf(best.plan->schedule.options);
    Lines lines{fmt::format("{} on {}{}", printable(rewrites.original.model->name), nameOf(runtime.runtime),
                            options.device.cpu ? fmt::format(", {}", nameOf(*options.device.cpu)) : "")};
    if (rewrites.changesModel()) {
        addFigures(lines, rewrites.original, best);
        addChanges(lines, *rewrites.original.plan, best, options);
        lines.insert(lines.end(), {best.verification.get().text, "Wrote " + file.string()});
    } else {
        lines.push_back(
            fmt::format("Nothing is gained: it still requires {}.\nWrote the model unchanged to {}",
                        exactSize(best.plan->requiredBytes), file.string()));
        if (dependsOnItsOffsets(*best.model)) {
            lines.emplace_back(
                "Its offline plan was left alone: a custom operator may have the addresses built in.");
        } else if (!options.runtime.overlap && runtime.readsOfflinePlan) {
            lines.emplace_back("With --overlap and a device, it may need less.");
        }
    }
    if (passes.tile) {
        addTilings(lines, rewrites, options);
    }
    addWarnings(lines, best, options);
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace arenascope
