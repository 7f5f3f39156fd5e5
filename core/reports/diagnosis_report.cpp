#include "core/reports/diagnosis_report.h"

#include <algorithm>

#include "core/formats/json/json_writer.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/diagnosis_advice.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

/// "step 2 (CONV_2D), buffer t12"
std::string partingText(const Schedule& schedule, const LogComparison::Place& place) {
    std::vector<std::string> parts;
    if (place.step.valid()) {
        parts.push_back(fmt::format("step {} ({})", place.step, schedule.stepLabel(place.step)));
    }
    if (place.buffer.valid()) {
        parts.push_back("buffer " + schedule.buffers[place.buffer].key);
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

/// What the differences are to be read with.
std::vector<std::string> comparisonNotes(const Diagnosis& diagnosis) {
    std::vector<std::string> notes = diagnosis.comparison.notes;
    if (const auto& logged = diagnosis.loggedOptions) {
        notes.insert(notes.begin(), "The log was made with other settings than the plan: " +
                                        flagsOf({logged->shapes, logged->runtime, logged->training}));
    }
    return notes;
}

PageSection differencesSection(const Diagnosis& diagnosis) {
    constexpr std::size_t mostShown = 12;
    const LogComparison& comparison = diagnosis.comparison;
    const std::vector<std::string>& differences = comparison.differences;
    PageSection section{"The log compared with the plan"};
    if (differences.empty() && (diagnosis.log.hasMeasurements() || !diagnosis.log.planning.empty())) {
        section.lines.emplace_back("They agree in every figure");
    }
    if (const std::string place = partingText(diagnosis.firmware.plans.front()->schedule,
                                              comparison.parting.value_or(LogComparison::Place()));
        !place.empty()) {
        section.lines.push_back("They first part at " + place);
    }
    const std::size_t shown = std::min(differences.size(), mostShown);
    std::copy_n(differences.begin(), shown, std::back_inserter(section.lines));
    if (shown < differences.size()) {
        section.lines.push_back(fmt::format("The JSON report lists {} more", differences.size() - shown));
    }
    std::ranges::move(comparisonNotes(diagnosis), std::back_inserter(section.lines));
    if (!differences.empty() && diagnosis.suggestions.empty() && userGivesArena(diagnosis)) {
        section.lines.emplace_back(
            "No other device or SDK explains this. The firmware may have another model, another "
            "version of TFLite Micro, other kernels, or more models in its arena");
    }
    return section;
}

PageSection suggestionsSection(const Diagnosis& diagnosis) {
    PageSection section{diagnosis.comparison.differences.empty() ? "Builds that print the same and need more"
                                                                 : "Builds that explain the log",
                        {{"The log agrees with"}, {"Arena needed", PageColumn::Right}}};
    if (diagnosis.log.failure.shortage) {
        section.columns.push_back({"Arena that failed", PageColumn::Right});
    }
    for (const auto& [device, required, given] : diagnosis.suggestions) {
        section.rows.push_back({deviceFlagsOf(device, diagnosis), groupedDigits(required.value)});
        if (diagnosis.log.failure.shortage) {
            section.rows.back().push_back(given ? givenArenaText(*given) : "");
        }
    }
    return section;
}

std::vector<PageSection> profileSections(const Diagnosis& diagnosis) {
    const Plan& plan = *diagnosis.firmware.plans.front();
    const Profile& profile = diagnosis.profile;
    Bytes allTicks;  // percentText takes sizes.
    for (const Profile::OfType& each : profile.ticksByType) {
        allTicks += Bytes(each.ticks);
    }
    if (allTicks == 0_B && !profile.ticksByType.empty() && !profile.isInMicroseconds) {
        return {{.heading = "Profile",
                 .lines = {"All ticks are 0, so the firmware gives TFLite Micro no timer"}}};
    }
    const std::string unit = profile.unit();
    PageSection byType{unit + " by type",
                       {{"Operator"}, {unit, PageColumn::Right}, {"Share", PageColumn::Right}}};
    for (const auto& [type, ticks] : profile.ticksByType) {
        byType.rows.push_back({type, groupedDigits(ticks), percentText(Bytes(ticks), allTicks)});
    }
    PageSection byStep{diagnosis.firmware.plans.size() == 1
                           ? unit + " by step"
                           : unit + " by step of " + plan.schedule.model->name,
                       {{"Step", PageColumn::Right},
                        {"Operator"},
                        {unit, PageColumn::Right},
                        {"Live bytes", PageColumn::Right}}};
    for (const StepIndex step : profile.ticksByStep.indexes()) {
        if (const auto& ticks = profile.ticksByStep[step]) {
            byStep.rows.push_back({std::to_string(step.value), plan.schedule.stepLabel(step),
                                   groupedDigits(*ticks), groupedDigits(plan.live[step].value)});
        }
    }
    return {byType, byStep};
}

}  // namespace

Page diagnosisPage(const Diagnosis& diagnosis) {
    const DeviceLog::Failure& failure = diagnosis.log.failure;
    PageSection verdict{.heading = failureHeading(diagnosis), .lines = adviceOf(diagnosis)};
    if (failure.cause != FailureCause::None) {
        verdict.lines.insert(verdict.lines.begin(),
                             fmt::format("Line {} of the log: {}", failure.line, failure.text));
    }
    Page page{diagnosis.firmware.name(),
              setupText(diagnosis.firmware.options),
              {verdict, differencesSection(diagnosis), suggestionsSection(diagnosis)}};
    std::ranges::move(profileSections(diagnosis), std::back_inserter(page.sections));
    return page;
}

std::string diagnosisJson(const Diagnosis& diagnosis) {
    const Firmware& firmware = diagnosis.firmware;
    const DeviceLog::Failure& failure = diagnosis.log.failure;
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("format", "arenascope-diagnosis");
        json.field("version", 1);
        json.field("model", firmware.name());
        json.field("cpu", firmware.options.device.resolved().cpu);
        json.field("kernels", firmware.options.device.resolved().kernels);
        json.field("sdk", firmware.options.device.resolved().sdk);
        json.field("runtime", traitsOf(firmware.options).runtime);
        json.field("planner", plannerOf(firmware.options));
        json.field("mode", firmware.options.training.mode);
        json.field("cause", failure.cause);
        json.extra("line", failure.line);
        json.extra("message", failure.text);
        if (const auto& failed = diagnosis.comparison.failedModel) {
            json.field("failed_model", static_cast<std::int64_t>(*failed));
        }
        json.extra("operator", failure.operatorType);
        json.extra("op", failure.op);
        if (const auto& given = diagnosis.comparison.arenaGiven) {
            json.key("given_bytes").object([&] {
                json.field("least", given->least);
                json.field("most", given->most);
            });
        }
        json.field("required_bytes", firmware.requiredBytes);
        if (diagnosis.advisedBytes) {
            json.field("advised_bytes", *diagnosis.advisedBytes);
        }
        json.field("estimated", firmware.estimated);
        json.field("advice", adviceOf(diagnosis));
        json.field("differences", diagnosis.comparison.differences);
        if (const auto& parting = diagnosis.comparison.parting) {
            json.key("first_difference").object([&] {
                json.extra("line", parting->line);
                json.extra("step", parting->step);
                if (parting->buffer.valid()) {
                    const Schedule& schedule = firmware.plans.front()->schedule;
                    const Buffer& buffer = schedule.buffers[parting->buffer];
                    json.field("buffer", buffer.key);
                    json.extra("arena",
                               buffer.arena.valid() ? schedule.arenas[buffer.arena].name : std::string());
                }
            });
        }
        json.field("notes", comparisonNotes(diagnosis));
        json.records("suggestions", diagnosis.suggestions, [&](const Diagnosis::Suggestion& build) {
            json.field("cpu", build.device.cpu);
            json.field("kernels", build.device.kernels);
            json.field("sdk", build.device.sdk);
            json.field("required_bytes", build.requiredBytes);
        });
        json.field("ticks_by_step", diagnosis.profile.ticksByStep);
        json.records("ticks_by_type", diagnosis.profile.ticksByType, [&](const Profile::OfType& each) {
            json.field("type", each.type);
            json.field("ticks", each.ticks);
        });
    });
}

}  // namespace arenascope
