#include "core/reports/firmware/firmware_comparison_report.h"

#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/planning/budget/demand.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"

namespace arenascope {

std::string growthFailure(const FirmwareComparison& comparison, const GrowthLimits& limits) {
    return limits.failureOf({.ram = comparison.required.growth(),
                             .flash = comparison.flash.growth(),
                             .hasNewErrors = comparison.after.hasErrors && !comparison.before.hasErrors,
                             .hasUnknownSizes = comparison.after.hasUnknownSizes});
}

Page comparisonPage(const FirmwareComparison& comparison, const GrowthLimits& limits) {
    if (comparison.ofPlans) {
        return comparisonPage(*comparison.ofPlans, limits);
    }
    const auto sideLine = [](std::string_view side, const Firmware& firmware) {
        return fmt::format("{}: {}, {}; requires {}{}", side, firmware.name(), setupText(firmware.options),
                           requiredText(firmware), firmware.hasErrors ? ", and has errors" : "");
    };
    const bool estimated = comparison.before.estimated || comparison.after.estimated;
    PageSection totals = changesSection(growthText(comparison.required, estimated), "Part", comparison.parts);
    totals.lines = {
        sideLine("Base", comparison.before), sideLine("Now", comparison.after),
        fmt::format("{}: {}", storageTitle(comparison.after.options), growthText(comparison.flash))};
    if (estimated) {
        totals.lines.emplace_back(estimatesNote);
    }
    if (const auto& verdict = comparison.after.verdict) {
        totals.lines.push_back(fmt::format("Budget of {}: {}", budgetText(*verdict), verdict->summary));
    }
    if (limits.any()) {
        totals.lines.push_back(limits.outcomeText(growthFailure(comparison, limits)));
    }
    return {comparison.after.name(),
            "compared with its base, " + comparison.before.name(),
            {totals, changesSection("What each model needs alone", "Model", comparison.models)}};
}

std::string comparisonJson(const FirmwareComparison& comparison, const GrowthLimits& limits) {
    if (comparison.ofPlans) {
        return comparisonJson(*comparison.ofPlans, limits);
    }
    return JsonWriter::document([&](JsonWriter& json) {
        const auto writeSide = [&](const Firmware& firmware) {
            json.field("name", firmware.name());
            json.field("options", firmware.options);
            json.field("required_bytes", firmware.requiredBytes);
            json.field("flash_bytes", firmware.flashBytes);
            json.field("estimated", firmware.estimated);
            json.field("unknown_sizes", firmware.hasUnknownSizes);
            json.field("has_errors", firmware.hasErrors);
        };
        const auto writeChange = [&](const SizeChange& change) { writeSizeChange(json, change); };
        json.field("format", "arenascope-firmware-comparison");
        json.field("version", 1);
        json.key("base").object([&] { writeSide(comparison.before); });
        json.key("now").object([&] { writeSide(comparison.after); });
        json.field("growth", comparison.required.growth());
        json.field("flash_growth", comparison.flash.growth());
        limits.write(json, growthFailure(comparison, limits));
        json.records("parts", comparison.parts, writeChange);
        json.records("models", comparison.models, writeChange);
    });
}

}  // namespace arenascope
