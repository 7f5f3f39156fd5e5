#include "core/reports/plan_sections.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/formats/origin.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/analysis/parts.h"
#include "core/planning/budget/demand.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/bank_sections.h"
#include "core/reports/decoder_section.h"
#include "core/reports/layer_report.h"
#include "core/workflows/other_builds.h"

namespace arenascope {
namespace {

/// For each arena, the largest buffer that is alive in no step yet outweighs the lower bound, as an NPU's
/// work space does. Against such a bound a share would mean nothing.
IndexedVector<ArenaIndex, const Buffer*> buffersBeyondBounds(const Plan& plan) {
    IndexedVector<ArenaIndex, const Buffer*> largest(plan.arenas.size());
    for (const Buffer& buffer : plan.schedule.buffers) {
        if (buffer.arena.valid() && !buffer.last.valid()) {
            const Buffer*& known = largest[buffer.arena];
            known = buffer.size > (known != nullptr ? known->size : plan.arenas[buffer.arena].lowerBound)
                        ? &buffer
                        : known;
        }
    }
    return largest;
}

std::string arenaNote(const ArenaUsage& arena, const Buffer* beyondBound) {
    if (beyondBound != nullptr) {
        return fmt::format("holds {} ({}), which its lower bound leaves out", beyondBound->key,
                           roundedSize(beyondBound->size));
    }
    if (arena.bytes == arena.lowerBound) {
        return "at its lower bound";
    }
    if (arena.bytes < arena.lowerBound) {
        return fmt::format("below its lower bound of {}", groupedDigits(arena.lowerBound.value));
    }
    return fmt::format("{} above its lower bound{}",
                       percentText(arena.bytes - arena.lowerBound, arena.lowerBound),
                       arena.optimal ? ", and proved optimal" : "");
}

std::string boundLine(const Plan& plan) {
    const std::string_view bounded = plan.arenas.size() != 1                       ? "arenas"
                                     : traitsOf(plan.schedule.options).hasOneBlock ? "head"
                                                                                   : "arena";
    const std::string bound = fmt::format("Lower bound of the {}: {}", bounded, exactSize(plan.lowerBound));
    const std::optional<std::string> gaps = gapsText(plan);
    return gaps ? fmt::format("{}; {}", bound, *gaps) : bound;
}

std::string storageLine(const Schedule& schedule) {
    const std::string_view title = storageTitle(schedule.options);
    if (schedule.programBytes) {
        return fmt::format("{}: about {} for the program, with its kernels and constants", title,
                           exactSize(*schedule.programBytes));
    }
    if (!schedule.model) {
        return fmt::format("{}: {} of constants", title, exactSize(schedule.origin.constantBytes));
    }
    return fmt::format("{}: {}{} for the model, of which {} are constants", title,
                       hedgeOf(certaintyOf(schedule.model->imagined.has_value())),
                       exactSize(schedule.model->fileBytes()),
                       groupedDigits(schedule.model->constantBytes().value));
}

std::vector<std::string> rowOfBuild(std::string name, const SizeOnBuild& size) {
    std::string note;
    if (size.firstError) {
        note = size.firstError == FindingKind::Refused ? "refused there" : "wrong results there";
    } else if (size.verdict && size.verdict->fit != Fit::Fits) {
        note = size.verdict->summary;
    }
    const std::string_view hedge = hedgeOf(size.certainty);
    return {std::move(name), fmt::format("{}{}", hedge, groupedDigits(size.requiredBytes.value)), note};
}

PageSection commonCpusSection(const Plan& plan) {
    PageSection section{"On a microcontroller", {{"CPU"}, {"Bytes", PageColumn::Right}, {"Note"}}};
    for (const SizeOnBuild& size : sizesOnCommonCpus(plan)) {
        section.rows.push_back(rowOfBuild(std::string(nameOf(size.device.cpu)), size));
    }
    if (!section.rows.empty()) {
        section.lines.emplace_back(
            "The other figures are a 64-bit desktop's. Choose your device with --cpu or --board");
    }
    return section;
}

PageSection otherSdksSection(const Plan& plan) {
    PageSection section{"SDKs that need more or go wrong", {{"SDK"}, {"Bytes", PageColumn::Right}, {"Note"}}};
    for (const SizeOnBuild& size : sizesOnWorseSdks(plan)) {
        section.rows.push_back(rowOfBuild(sdkText(size.device), size));
    }
    if (!section.rows.empty()) {
        section.lines.push_back(
            fmt::format("The other figures are for {}. Name yours with --sdk and --kernels",
                        sdkText(plan.schedule.options.device.resolved())));
    }
    return section;
}

std::string largestOf(const Plan& plan, const PeakShare& share) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> names;
    for (const BufferId id : std::span(share.buffers).first(std::min(mostNamed, share.buffers.size()))) {
        const Buffer& buffer = plan.schedule.buffers[id];
        const std::string label = bufferLabel(plan, id);
        names.push_back(fmt::format("{}{} ({})", label == buffer.key ? "" : label + " ", buffer.key,
                                    roundedSize(buffer.size)));
    }
    const std::size_t others = share.buffers.size() - names.size();
    return fmt::format("{}{}", fmt::join(names, ", "),
                       others == 0 ? "" : fmt::format(" and {} more", others));
}

}  // namespace

std::string setupText(const PlanOptions& options) {
    std::vector<std::string> words;
    if (std::string device = deviceText(options); !device.empty()) {
        words.push_back(std::move(device));
    }
    if (options.runtime.name) {
        words.push_back(fmt::format("{} runtime", nameOf(*options.runtime.name)));
    }
    if (!options.runtime.planner || !traitsOf(options).generatesCode) {
        words.push_back(options.runtime.planner ? fmt::format("{} planner", nameOf(*options.runtime.planner))
                                                : "your own offsets");
    }
    if (options.runtime.name) {
        words.emplace_back(nameOf(options.training.mode));
    }
    if (options.whatIf.any()) {
        words.push_back(fmt::format("what if: {}", whatIfText(options.whatIf)));
    }
    if (options.shapes.batch) {
        words.push_back(fmt::format("batch {}", *options.shapes.batch));
    }
    if (options.training.mode == Mode::Training && options.training.optimizer) {
        words.emplace_back(nameOf(*options.training.optimizer));
    }
    if (!options.training.trainableOps.empty()) {
        words.push_back(counted(std::ssize(options.training.trainableOps), "trained operator"));
    } else if (options.training.trainLayers.value_or(0) > 0) {
        words.push_back("last " + counted(*options.training.trainLayers, "operator"));
    }
    if (options.training.microBatch) {
        words.push_back(fmt::format("micro-batch {}", *options.training.microBatch));
    }
    if (options.runtime.cores) {
        words.push_back(counted(*options.runtime.cores, "core"));
    }
    for (const auto& [chosen, word] :
         {std::pair{options.runtime.executor == Executor::Dataflow, "dataflow executor"},
          std::pair{options.runtime.keepInput, "inputs kept"},
          std::pair{options.runtime.inputRows, "input by rows"},
          std::pair{options.runtime.overlap, "overlap"},
          std::pair{options.runtime.mapsWeights, "weights mapped"},
          std::pair{options.training.recompute, "recompute"}}) {
        if (chosen) {
            words.emplace_back(word);
        }
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string percentText(Bytes part, Bytes whole) {
    const double share =
        whole == 0_B ? 0 : static_cast<double>(part.value) / static_cast<double>(whole.value);
    return fmt::format("{:.1f} %", 100 * share);
}

std::optional<std::string> gapsText(const Plan& plan) {
    if (plan.totalBytes < plan.lowerBound ||
        std::ranges::any_of(buffersBeyondBounds(plan), std::identity{})) {
        return std::nullopt;
    }
    return percentText(plan.totalBytes - plan.lowerBound, plan.totalBytes) + " lost to gaps";
}

std::string tiesText(const Plan& plan) {
    constexpr std::size_t mostListed = 6;
    std::vector<StepIndex> others = stepsAtPeak(plan);
    std::erase(others, plan.peakStep);
    if (others.empty()) {
        return {};
    }
    const auto listed = std::span(others).first(std::min(others.size(), mostListed));
    return fmt::format(
        "As much is alive in step{} {}{}", others.size() > 1 ? "s" : "", fmt::join(listed, ", "),
        others.size() > mostListed ? fmt::format(" and {} more", others.size() - mostListed) : "");
}

std::string deviceText(const PlanOptions& options) {
    const DeviceOptions& named = options.device;
    if (!named.cpu) {
        return named.board;
    }
    const Device device = named.resolved();
    std::string text(nameOf(device.cpu));
    if (!options.runtime.name || traitsOf(options).hasKernelLibraries) {
        text += fmt::format(", {} SDK, {} kernels", nameOf(device.sdk), nameOf(device.kernels));
    } else if (traitsOf(options).generatesCode) {
        text += fmt::format(", {} kernels",
                            device.kernels == KernelLibrary::Reference ? "portable" : nameOf(device.kernels));
    }
    if (named.malloc) {
        text += fmt::format(", {}", nameOf(device.malloc));
    }
    return named.board.empty() ? text : fmt::format("{} ({})", named.board, text);
}

std::string budgetText(const Verdict& verdict) {
    std::vector<std::string> parts;
    for (const auto& [memory, name] : {std::pair{verdict.ram, "RAM"}, std::pair{verdict.flash, "flash"}}) {
        if (memory) {
            parts.push_back(fmt::format(
                "{} of {}{}", roundedSize(memory->capacity), name,
                memory->reserve > 0_B ? " less a reserve of " + roundedSize(memory->reserve) : ""));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

PageSection verdictSection(const PlanOptions& options, const std::optional<Verdict>& verdict) {
    const DeviceOptions& device = options.device;
    if (!verdict) {
        return {};
    }
    PageSection section{
        fmt::format("Verdict{}: {}", device.board.empty() ? "" : " for " + device.board, verdict->summary),
        {{"Memory"},
         {"Budget", PageColumn::Right},
         {"Reserve", PageColumn::Right},
         {"Needed", PageColumn::Right},
         {"Note"}}};
    const auto addRow = [&](const std::string& name, const MemoryUse& use) {
        std::string note = fmt::to_string(fmt::join(use.holds, ", "));
        if (use.state == Fit::Over) {
            note += fmt::format("{}{} bytes short", note.empty() ? "" : "; ",
                                groupedDigits(-use.headroom().value));
        }
        section.rows.push_back({name, groupedDigits(use.capacity.value), groupedDigits(use.reserve.value),
                                groupedDigits(use.used.value), note});
    };
    for (const MemoryUse& bank : verdict->banks) {
        addRow(bank.name, bank);
    }
    if (verdict->ram && verdict->banks.empty()) {
        addRow("RAM", *verdict->ram);
    }
    if (verdict->flash) {
        addRow("flash", *verdict->flash);
    }
    if (device.board.empty()) {
        return section;
    }
    if (!device.cpu) {
        section.lines.emplace_back(
            "The board names no CPU, so these are a desktop's sizes: add a cpu column to its table, or give "
            "--cpu");
    }
    if (!verdict->flash && hasFlash(options)) {
        section.lines.emplace_back("The board's flash varies, so it was not checked: give it with --flash");
    }
    if (verdict->ram && verdict->ram->reserve == 0_B) {
        section.lines.emplace_back(hasFlash(options) ? "All of the board's RAM is counted: --reserve and "
                                                       "--flash-reserve take off what the rest of the "
                                                       "firmware needs"
                                                     : "All of the board's RAM is counted: --reserve takes "
                                                       "off what Linux and the other programs need");
    }
    return section;
}

PageSection requiredSection(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    PageSection section{
        fmt::format("Requires {}{} of RAM{}", hedgeOf(plan.certainty()), exactSize(plan.requiredBytes),
                    plan.hasErrors() ? ", but the plan has errors" : ""),
        {{"Part"}, {"Bytes", PageColumn::Right}, {"Note"}}};
    const auto beyondBounds = buffersBeyondBounds(plan);
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        if (const ArenaUsage& usage = plan.arenas[arena]; usage.bytes > 0_B) {
            section.rows.push_back({arenaTitle(plan, arena), groupedDigits(usage.bytes.value),
                                    arenaNote(usage, beyondBounds[arena])});
        }
    }
    constexpr std::size_t mostCauses = 4;
    for (const UnplannedPart& part : unplannedParts(plan)) {
        section.rows.push_back(
            {part.name, groupedDigits(part.bytes.value), (part.exact ? "" : "Estimate. ") + part.why});
        for (const auto& [text, bytes] : part.largestCauses(mostCauses)) {
            section.rows.push_back({"", "", fmt::format("{:>9}  {}", roundedSize(bytes), text)});
        }
    }
    section.lines.push_back(boundLine(plan));
    if (plan.hasUnknownSizes) {
        section.lines.emplace_back(
            "Sizes that are not known before the run come on top; the findings name them");
    }
    if (schedule.model || !schedule.origin.sha256.empty()) {
        section.lines.push_back(storageLine(schedule));
    }
    if (const std::int64_t instructions = instructionsOf(schedule); instructions > 0) {
        section.lines.emplace_back(
            fmt::format("Time: about {} instructions for one run (an estimate, for a release build)",
                        instructionsText(instructions)));
    }
    if (schedule.options.budget.flash && !hasFlash(schedule.options)) {
        section.lines.emplace_back("Under Linux the model is an ordinary file, so --flash is not checked");
    }
    return section;
}

PageSection peakSection(const Plan& plan) {
    if (plan.schedule.steps.empty()) {
        return {};
    }
    Bytes alive = plan.live[plan.peakStep];
    for (const Buffer& buffer : plan.schedule.buffers) {
        alive += buffer.cache && !buffer.arena.valid() ? buffer.size : 0_B;
    }
    PageSection section{fmt::format("Peak at step {} ({}), with {} alive", plan.peakStep,
                                    plan.schedule.stepLabel(plan.peakStep), roundedSize(alive)),
                        {{"Filled by"}, {"Bytes", PageColumn::Right}, {"Largest buffers"}}};
    for (const PeakShare& share : whatFills(plan, plan.peakStep)) {
        section.rows.push_back({share.label, groupedDigits(share.bytes.value), largestOf(plan, share)});
    }
    if (std::string ties = tiesText(plan); !ties.empty()) {
        section.lines.push_back(std::move(ties));
    }
    return section;
}

PageSection assumptionsSection(const Plan& plan) {
    return {.heading = "Assumptions",
            .lines = {plan.schedule.assumptions.begin(), plan.schedule.assumptions.end()}};
}

PageLine findingLine(const Finding& finding, const std::string& subject) {
    return {
        sentence("{}: {}{}{}", nameOf(finding.level), subject, subject.empty() ? "" : ": ", finding.message),
        finding.level == Level::Error};
}

PageSection findingsSection(const Plan& plan, std::size_t mostShown) {
    PageSection section{.heading = "Findings", .anchor = "findings"};
    for (const Finding& finding : std::span(plan.findings).first(std::min(mostShown, plan.findings.size()))) {
        section.lines.push_back(findingLine(finding));
    }
    if (plan.findings.size() > mostShown) {
        section.lines.push_back(
            fmt::format("and {} more, which a .json report lists", plan.findings.size() - mostShown));
    }
    if (plan.findings.empty()) {
        section.lines.emplace_back("None: the plan was checked, and no buffer overwrites another");
    }
    return section;
}

Page planPage(const Plan& plan, std::size_t mostFindings) {
    const Schedule& schedule = plan.schedule;
    return {
        originName(schedule),
        fmt::format("{}; {}, {}", setupText(schedule.options), counted(std::ssize(schedule.steps), "step"),
                    counted(std::ssize(schedule.buffers), "buffer")),
        {requiredSection(plan), verdictSection(schedule.options, plan.verdict), banksSection(plan),
         decoderSection(plan), commonCpusSection(plan), otherSdksSection(plan), peakSection(plan),
         flashSection(plan), assumptionsSection(plan), findingsSection(plan, mostFindings)}};
}

}  // namespace arenascope
