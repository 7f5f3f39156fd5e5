#include "core/reports/provenance.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/base/version.h"
#include "core/formats/origin.h"
#include "core/planning/options/option.h"
#include "core/planning/options/option_flags.h"
#include "core/reports/c_text.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

/// Unlike the command's flags, it spells out what a board and the defaults have filled in.
std::string optionsLine(const PlanOptions& options) {
    std::vector<std::string> words;
    for (const Option& option : optionTable()) {
        if (option.isSet(options)) {
            words.push_back(option.isSwitch()
                                ? std::string(option.name)
                                : fmt::format("{} {}", option.name, fmt::join(option.values(options), " ")));
        }
    }
    return words.empty() ? "Options: the defaults" : fmt::format("Options: {}", fmt::join(words, ", "));
}

}  // namespace

PageSection provenanceSection(std::string_view command, const std::vector<Origin>& files,
                              const PlanOptions& options) {
    PageSection section{.heading = fmt::format("Made by arenascope {}", programVersion())};
    std::string again = fmt::format("arenascope {}", command);
    for (const Origin& file : files) {
        again += " " + shellPath(file.name);
        if (!file.sha256.empty()) {
            section.lines.push_back(fmt::format("{} has the SHA-256 hash {}", file.name, file.sha256));
        }
    }
    const auto hasNamesake = [&](const Origin& file) {
        return std::ranges::any_of(files, [&](const Origin& other) {
            return other.name == file.name && other.sha256 != file.sha256;
        });
    };
    if (std::ranges::any_of(files, hasNamesake)) {
        section.lines.emplace_back(
            "Files of one name lie in different folders; give them in the order above");
    }
    const std::string device = deviceText(options);
    section.lines.push_back("Device: " + (device.empty() ? "none was named" : device));
    section.lines.push_back(optionsLine(options));
    const std::string lead = "To make it again: ";
    section.lines.emplace_back(fmt::format("{}{}", lead, trimmed(again + " " + flagsOf(options)))).codeFrom =
        lead.size();
    return section;
}

PageSection provenanceSection(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    PageSection section = provenanceSection("plan", {originOf(schedule)}, schedule.options);
    if (!schedule.options.runtime.planner) {
        section.lines.back() =
            "No command makes it again, since its offsets came from an edit, a file or a planner of your own";
    }
    return section;
}

PageSection provenanceSection(const Firmware& firmware) {
    std::vector<Origin> models(firmware.plans.size());
    std::ranges::transform(firmware.plans, models.begin(),
                           [](const PlanPtr& plan) { return originOf(plan->schedule); });
    return provenanceSection("plan", models, firmware.options);
}

std::string cCommentLines(const PageSection& section) {
    std::string lines = fmt::format(" *\n * {}\n", section.heading);
    for (const std::string& line : section.lines) {
        lines += fmt::format(" *   {}\n", cLiteral(line));
    }
    return lines;
}

}  // namespace arenascope
