#include "core/reports/comparison_report.h"

#include <algorithm>

#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/formats/origin.h"
#include "core/planning/budget/demand.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

std::string sideLine(std::string_view side, const Plan& plan) {
    return fmt::format("{}: {}, {}; requires {}{}{}", side, originName(plan.schedule),
                       setupText(plan.schedule.options), hedgeOf(plan.certainty()),
                       exactSize(plan.requiredBytes), plan.hasErrors() ? ", and has errors" : "");
}

PageSection totalsSection(const Comparison& comparison, const GrowthLimits& limits) {
    const bool estimated = comparison.before->estimated || comparison.after->estimated;
    PageSection section =
        changesSection(growthText(comparison.required, estimated), "Part", comparison.parts);
    section.lines = {sideLine("Base", *comparison.before), sideLine("Now", *comparison.after)};
    if (estimated) {
        section.lines.emplace_back(estimatesNote);
    }
    if (const SizeChange flash = flashChange(comparison); flash.growth() != 0_B) {
        section.lines.push_back(
            fmt::format("{}: {}", storageTitle(comparison.after->schedule.options), growthText(flash)));
    }
    if (const auto& verdict = comparison.after->verdict) {
        section.lines.push_back(fmt::format("Budget of {}: {}", budgetText(*verdict), verdict->summary));
    }
    if (limits.any()) {
        section.lines.push_back(limits.outcomeText(growthFailure(comparison, limits)));
    }
    return section;
}

PageSection causesSection(const Comparison& comparison) {
    std::vector<SizeChange> changed = comparison.causes;
    std::erase_if(changed, [](const SizeChange& cause) { return cause.growth() == 0_B; });
    PageSection section = changesSection("Why", "Cause", changed);
    if (!changed.empty() && !comparison.before->schedule.steps.empty() &&
        !comparison.after->schedule.steps.empty()) {
        const auto peakOf = [](const Plan& plan) {
            return fmt::format("step {} ({})", plan.peakStep, plan.schedule.stepLabel(plan.peakStep));
        };
        section.lines = {fmt::format("The peak is at {}; it was at {}", peakOf(*comparison.after),
                                     peakOf(*comparison.before))};
    }
    return section;
}

const std::string& changedName(const Comparison& comparison, const BufferChange& change) {
    return change.after.valid() ? comparison.after->schedule.buffers[change.after].name
                                : comparison.before->schedule.buffers[change.before].name;
}

PageSection changedBuffersSection(const Comparison& comparison) {
    constexpr std::size_t mostShown = 12;
    PageSection section{
        "Buffers that differ",
        {{"Buffer"}, {"Size", PageColumn::Right}, {"At the peak", PageColumn::Right}, {"Change"}, {"Name"}}};
    std::map<Change, std::int64_t> leftOut;
    for (const BufferChange& change : comparison.buffers) {
        if (section.rows.size() == mostShown || change.change == Change::Moved) {
            ++leftOut[change.change];
            continue;
        }
        section.rows.push_back(
            {change.size.name, signedBytes(change.size.growth()), signedBytes(change.peakGrowth),
             fmt::format("{}: {}", nameOf(change.change), change.detail), changedName(comparison, change)});
    }
    for (const auto& [change, count] : leftOut) {
        section.lines.push_back(fmt::format(
            "{} {}", counted(count, section.rows.empty() ? "buffer" : "more buffer"), nameOf(change)));
    }
    return section;
}

void writeSide(JsonWriter& json, const Plan& plan) {
    json.field("name", originName(plan.schedule));
    json.field("options", plan.schedule.options);
    json.field("total_bytes", plan.totalBytes);
    json.field("required_bytes", plan.requiredBytes);
    json.field("flash_bytes", flashBytesOf(plan.schedule));
    json.field("estimated", plan.estimated);
    json.field("unknown_sizes", plan.hasUnknownSizes);
    json.field("peak_step", plan.peakStep);
    json.field("errors", std::ranges::count(plan.findings, Level::Error, &Finding::level));
}

}  // namespace

PageSection changesSection(std::string heading, const std::string& subject,
                           const std::vector<SizeChange>& changes) {
    PageSection section{
        std::move(heading),
        {{subject}, {"Base", PageColumn::Right}, {"Now", PageColumn::Right}, {"Change", PageColumn::Right}}};
    for (const SizeChange& change : changes) {
        section.rows.push_back({change.name, groupedDigits(change.before.value),
                                groupedDigits(change.after.value), signedBytes(change.growth())});
    }
    return section;
}

void writeSizeChange(JsonWriter& json, const SizeChange& change) {
    json.field("name", change.name);
    json.field("base", change.before);
    json.field("now", change.after);
    json.field("growth", change.growth());
}

std::string signedBytes(Bytes growth) {
    return (growth > 0_B ? "+" : growth < 0_B ? "-" : "") + groupedDigits(std::abs(growth.value));
}

std::string growthText(const SizeChange& change, bool estimated) {
    const std::string_view hedge = hedgeOf(certaintyOf(estimated));
    if (change.growth() == 0_B) {
        return fmt::format("The same size, {}{}", hedge, exactSize(change.after));
    }
    const Bytes amount(std::abs(change.growth().value));
    return fmt::format("{} by {}{}{}", change.growth() > 0_B ? "Grew" : "Shrank", hedge, exactSize(amount),
                       change.before == 0_B ? "" : ", " + percentText(amount, change.before));
}

std::string growthFailure(const Comparison& comparison, const GrowthLimits& limits) {
    return limits.failureOf({.ram = comparison.required.growth(),
                             .flash = flashChange(comparison).growth(),
                             .hasNewErrors = comparison.after->hasErrors() && !comparison.before->hasErrors(),
                             .hasUnknownSizes = comparison.after->hasUnknownSizes});
}

SizeChange flashChange(const Comparison& comparison) {
    return {hasFlash(comparison.after->schedule.options) ? "flash" : "file size",
            flashBytesOf(comparison.before->schedule), flashBytesOf(comparison.after->schedule)};
}

Page comparisonPage(const Comparison& comparison, const GrowthLimits& limits) {
    constexpr std::size_t mostFindings = 5;
    return {
        originName(comparison.after->schedule),
        "compared with its base, " + originName(comparison.before->schedule),
        {totalsSection(comparison, limits), causesSection(comparison), changedBuffersSection(comparison),
         comparison.after->hasErrors() ? findingsSection(*comparison.after, mostFindings) : PageSection{}}};
}

std::string comparisonJson(const Comparison& comparison, const GrowthLimits& limits) {
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("format", "arenascope-comparison");
        json.field("version", 1);
        json.key("base").object([&] { writeSide(json, *comparison.before); });
        json.key("now").object([&] { writeSide(json, *comparison.after); });
        json.field("growth", comparison.required.growth());
        json.field("flash_growth", flashChange(comparison).growth());
        limits.write(json, growthFailure(comparison, limits));
        json.records("parts", comparison.parts, [&](const SizeChange& part) { writeSizeChange(json, part); });
        json.records("causes", comparison.causes,
                     [&](const SizeChange& cause) { writeSizeChange(json, cause); });
        json.records("buffers", comparison.buffers, [&](const BufferChange& change) {
            json.field("key", change.size.name);
            json.field("change", change.change);
            writeSizeChange(json, {changedName(comparison, change), change.size.before, change.size.after});
            json.field("peak_growth", change.peakGrowth);
            json.field("detail", change.detail);
        });
    });
}

}  // namespace arenascope
