#include "core/reports/firmware/firmware_report.h"

#include <algorithm>

#include "core/formats/firmware_json.h"
#include "core/planning/budget/demand.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/bank_sections.h"
#include "core/reports/c_start_up.h"
#include "core/reports/firmware/firmware_header.h"
#include "core/reports/html_page.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/reports/summary.h"

namespace arenascope {
namespace {

std::string modelNames(const Firmware& firmware, const std::vector<std::size_t>& models) {
    std::vector<std::string> names(models.size());
    std::ranges::transform(models, names.begin(), [&](std::size_t model) { return firmware.nameOf(model); });
    return fmt::to_string(fmt::join(names, ", "));
}

std::vector<PageLine> sharingLines(const Firmware& firmware, const SharedArena& shared) {
    std::vector<PageLine> lines{fmt::format(
        "The models share one head of {} bytes. Their tails come to {}, and start-up and padding to {}",
        groupedDigits(shared.head.value), groupedDigits(shared.tail.value),
        groupedDigits((shared.requiredBytes - shared.head - shared.tail).value))};
    lines.push_back(fmt::format(
        "An arena for each would take {}{}", exactSize(firmware.separateBytes),
        firmware.separateBytes < firmware.requiredBytes
            ? ", which is less"
            : ", so sharing saves " + roundedSize(firmware.separateBytes - firmware.requiredBytes)));
    lines.push_back(firmware.bestOrder.requiredBytes < firmware.requiredBytes
                        ? fmt::format("Allocated in the order {}, they need only {}",
                                      modelNames(firmware, firmware.bestOrder.models),
                                      exactSize(firmware.bestOrder.requiredBytes))
                        : "Allocate them in the order above: none was found that needs less");
    return lines;
}

PageSection modelsSection(const Firmware& firmware) {
    const auto& shared = firmware.shared;
    PageSection section{
        fmt::format("Requires {} of RAM{}{}", requiredText(firmware), shared ? " in one arena" : "",
                    firmware.hasErrors ? ", but it has errors" : ""),
        {{"Model"},
         {"Alone", PageColumn::Right},
         {shared ? "Head" : "Arenas", PageColumn::Right},
         {shared ? "Adds to the tail" : "Outside", PageColumn::Right},
         {std::string(storageTitle(firmware.options)), PageColumn::Right},
         {"Note"}}};
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        const Plan& plan = *firmware.plans[model];
        const Bytes rest = shared ? shared->tailOfEach[model] : plan.requiredBytes - plan.totalBytes;
        section.rows.push_back({firmware.nameOf(model), groupedDigits(plan.requiredBytes.value),
                                groupedDigits(plan.totalBytes.value), groupedDigits(rest.value),
                                groupedDigits(flashBytesOf(plan.schedule).value),
                                shared && model == shared->decidingModel ? "sets the size" : ""});
    }
    if (shared) {
        section.lines = sharingLines(firmware, *shared);
    } else {
        section.lines.push_back(fmt::format("Under {} each model has memory of its own, so the sizes add up",
                                            nameOf(traitsOf(firmware.options).runtime)));
    }
    section.lines.push_back(
        fmt::format("{}: {} for the models", storageTitle(firmware.options), exactSize(firmware.flashBytes)));
    if (traitsOf(firmware.options).dependsOnCpu && !firmware.options.device.cpu) {
        section.lines.emplace_back(
            "These are a 64-bit desktop's sizes. Choose your device with --cpu or --board");
    }
    return section;
}

PageSection overwritesSection(const Firmware& firmware) {
    constexpr std::size_t mostShown = 24;
    PageSection section{"What the models overwrite of each other",
                        {{"Model"}, {"Buffer"}, {"Bytes", PageColumn::Right}, {"Overwritten by"}}};
    for (const Overwrite& overwrite :
         std::span(firmware.overwrites).first(std::min(mostShown, firmware.overwrites.size()))) {
        const Buffer& buffer = firmware.bufferOf(overwrite);
        section.rows.push_back({firmware.nameOf(overwrite.model),
                                fmt::format("{} {}", nameOf(buffer.role), buffer.key),
                                groupedDigits(buffer.size.value), modelNames(firmware, overwrite.by)});
    }
    if (firmware.overwrites.size() > mostShown) {
        section.lines.push_back(
            fmt::format("and {} more, which a .json report lists", firmware.overwrites.size() - mostShown));
    }
    if (firmware.shared && firmware.plans.size() > 1) {
        section.lines.emplace_back(
            "Fill a model's inputs just before it runs, and copy its outputs out before another one runs. "
            "The "
            "models must not run at the same time");
    }
    return section;
}

/// Errors and warnings only: a model's notes are in its own plan.
PageSection firmwareFindingsSection(const Firmware& firmware) {
    constexpr std::size_t mostOfAModel = 4;
    PageSection section{"Findings"};
    for (const Overwrite& overwrite : firmware.overwrites) {
        if (const Buffer& buffer = firmware.bufferOf(overwrite); buffer.storage == Storage::Carried) {
            section.lines.push_back(fmt::format(
                "error: {}: its offline plan puts the state {} in the shared head, where {} overwrites it. "
                "Give it an arena of its own",
                firmware.nameOf(overwrite.model), buffer.key, modelNames(firmware, overwrite.by)));
        }
    }
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        const std::vector<Finding>& findings = firmware.plans[model]->findings;
        for (const Finding& finding : std::span(findings).first(std::min(mostOfAModel, findings.size()))) {
            if (finding.level != Level::Note || finding.kind == FindingKind::Resized) {
                section.lines.push_back(findingLine(finding, firmware.nameOf(model)));
            }
        }
    }
    return section;
}

PageSection firmwareAssumptionsSection(const Firmware& firmware) {
    PageSection section{"Assumptions"};
    for (const PlanPtr& plan : firmware.plans) {
        for (const Sentence& assumption : plan->schedule.assumptions) {
            if (std::ranges::count(section.lines, assumption) == 0) {
                section.lines.push_back(assumption);
            }
        }
    }
    return section;
}

PageSection notesSection(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    PageSection notes = assumptionsSection(plan);
    for (const Finding& finding : plan.findings) {
        if (finding.level == Level::Error || finding.kind == FindingKind::Overlap ||
            finding.kind == FindingKind::Resized || finding.kind == FindingKind::WhatIf) {
            notes.lines.push_back(findingLine(finding));
        }
    }
    if (const RuntimeTraits& runtime = traitsOf(options); runtime.ships && !isStock(options)) {
        notes.lines.push_back(fmt::format(
            "The stock runtime does not plan like this{}.",
            runtime.readsOfflinePlan ? ", until `arenascope optimize` writes the plan into the model" : ""));
    }
    notes.heading = "Notes";
    return notes;
}

}  // namespace

std::string requiredText(const Firmware& firmware) {
    return fmt::format("{}{}", hedgeOf(firmware.certainty()), exactSize(firmware.requiredBytes));
}

Page firmwarePage(const Firmware& firmware) {
    const auto& shared = firmware.shared;
    PageSection operators{counted(std::ssize(firmware.operators), "operator") + " to register"};
    if (!firmware.operators.empty()) {
        operators.lines.push_back(fmt::to_string(fmt::join(firmware.operators, ", ")));
    }
    return {firmware.name(),
            setupText(firmware.options),
            {modelsSection(firmware), verdictSection(firmware.options, firmware.verdict),
             shared ? splitArenaSection(firmware.verdict, shared->headPart, shared->tailPart,
                                        resourceVariablesOfEach(firmware))
                    : PageSection(),
             overwritesSection(firmware), operators, firmwareAssumptionsSection(firmware),
             firmwareFindingsSection(firmware)}};
}

std::string summaryOf(const Firmware& firmware) {
    return firmware.sole() ? planSummary(*firmware.sole()) : pageAsText(firmwarePage(firmware));
}

Page verdictPage(const Firmware& firmware) {
    const PlanPtr sole = firmware.sole();
    return {
        firmware.name(),
        setupText(firmware.options),
        {sole ? PageSection() : modelsSection(firmware), verdictSection(firmware.options, firmware.verdict),
         sole ? notesSection(*sole) : firmwareFindingsSection(firmware)}};
}

std::vector<TextReportFormat> firmwareReportFormats() {
    return {{".h", "C header"},
            {".json", "Saved firmware"},
            {".html", "Web page"},
            {".md", "Markdown summary"},
            {".txt", "Text summary"}};
}

std::string firmwareReport(const Firmware& firmware, const Path& file) {
    // ".trace.json" and its like name reports of one model.
    const std::string name = lowerCase(file.filename().string());
    const bool isOfOneModel = std::ranges::any_of(textReportFormats(), [&](const TextReportFormat& format) {
        return name.ends_with(format.suffix) && format.suffix != extensionOf(file);
    });
    const std::string extension = isOfOneModel ? "" : extensionOf(file);
    if (extension == ".h") {
        return within(file.string(), [&] { return firmwareHeader(firmware, file); });
    }
    if (extension == ".json") {
        return firmwareJson(firmware);
    }
    require(!isOfOneModel && isPageFile(file),
            "{}: a firmware is written as .h, .json, .html, .md or .txt; the other reports are of one model",
            file.string());
    Page page = firmwarePage(firmware);
    page.sections.push_back(provenanceSection(firmware));
    return pageFile(page, file);
}

}  // namespace arenascope
