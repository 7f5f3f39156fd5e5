#include "core/reports/diagnosis_report.h"

#include <algorithm>
#include <set>

#include "core/formats/json/json_writer.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/c_header.h"
#include "core/reports/c_start_up.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

/// TFLite Micro's user sizes an arena and registers operators. onert's does neither.
bool userGivesArena(const Diagnosis& diagnosis) {
    return traitsOf(diagnosis.firmware.options).hasOneBlock;
}

std::string deviceFlagsOf(const Device& device, const Diagnosis& diagnosis) {
    std::string flags = fmt::format("--cpu {}", nameOf(device.cpu));
    if (device.sdk != Sdk::Upstream || diagnosis.firmware.options.device.resolved().sdk != Sdk::Upstream) {
        flags += fmt::format(" --sdk {}", nameOf(device.sdk));
    }
    if (device.kernels != usualDevice(device.cpu, device.sdk).kernels) {
        flags += fmt::format(" --kernels {}", nameOf(device.kernels));
    }
    return flags;
}

std::string givenArenaText(const LogComparison::Range& given) {
    return given.least == given.most ? exactSize(given.least)
                                     : fmt::format("{} to {} bytes", groupedDigits(given.least.value),
                                                   groupedDigits(given.most.value));
}

bool hasNothingToRead(const Diagnosis& diagnosis) {
    return diagnosis.log.failure.cause == FailureCause::None && !diagnosis.log.hasMeasurements() &&
           diagnosis.log.planning.empty() && diagnosis.profile.ticksByType.empty();
}

/// The plan's size may be the one that has just failed.
bool doubtsPlannedSize(const Diagnosis& diagnosis) {
    return diagnosis.advisedBytes > diagnosis.firmware.requiredBytes;
}

std::string failureHeading(const Diagnosis& diagnosis) {
    const DeviceLog::Failure& failure = diagnosis.log.failure;
    const std::string type = failure.operatorType.empty() ? "an operator" : failure.operatorType;
    switch (failure.cause) {
        case FailureCause::ArenaTooSmall: return "The arena is too small";
        case FailureCause::MissingOperator: return fmt::format("The firmware has not registered {}", type);
        case FailureCause::Refused:
            if (!userGivesArena(diagnosis)) {
                return fmt::format("{} refused the model",
                                   nameOf(traitsOf(diagnosis.firmware.options).runtime));
            }
            return failure.op.valid()
                       ? fmt::format("The kernel of operator {} ({}) refused the model", failure.op, type)
                       : "A kernel refused the model";
        case FailureCause::MissingVariables:
            return "The firmware gives the interpreter too few resource variables, or none";
        case FailureCause::Unknown: return "Something failed, and the log does not tell why";
        case FailureCause::None: break;
    }
    return hasNothingToRead(diagnosis) ? "The log does not tell whether the model started"
                                       : "The log shows no failure";
}

void addOtherBuildAdvice(std::vector<std::string>& advice, const Diagnosis& diagnosis) {
    const Bytes planned = diagnosis.firmware.requiredBytes;
    const auto hadPlanned = [&](const Diagnosis::Suggestion& build) {
        return build.arenaGiven && build.arenaGiven->least <= planned && planned <= build.arenaGiven->most;
    };
    if (const auto build = std::ranges::find_if(diagnosis.suggestions, hadPlanned);
        build != diagnosis.suggestions.end()) {
        advice.push_back(fmt::format(
            "A firmware built as with {} prints just this when it has this plan's size, and needs {}",
            deviceFlagsOf(build->device, diagnosis), exactSize(build->requiredBytes)));
    }
    advice.push_back(
        fmt::format("Give the arena {}, and declare it with alignas(16). This plan's size may be the one "
                    "that has failed, "
                    "since other builds print the same and need more. Name yours with --sdk and --kernels to "
                    "get its own size",
                    exactSize(diagnosis.advisedBytes.value_or(planned))));
}

void addArenaAdvice(std::vector<std::string>& advice, const Diagnosis& diagnosis) {
    const LogComparison& comparison = diagnosis.comparison;
    const bool isAlone = diagnosis.firmware.plans.size() == 1;
    if (!comparison.differences.empty()) {
        advice.emplace_back("The log does not agree with this plan, so do not rely on the plan's size yet");
        return;
    }
    if (const auto& given = comparison.arenaGiven) {
        advice.push_back(fmt::format(
            "{} gave {} {}{}",
            diagnosis.suggestions.empty() ? "The firmware" : "If it is built as planned here, the firmware",
            isAlone ? "this model" : "the models", givenArenaText(*given),
            comparison.failedAllocation.empty() ? ""
                                                : ", which left no room for " + comparison.failedAllocation));
    }
    if (doubtsPlannedSize(diagnosis)) {
        addOtherBuildAdvice(advice, diagnosis);
    } else {
        advice.push_back(fmt::format("Give the arena {}, and declare it with alignas(16)",
                                     requiredText(diagnosis.firmware)));
    }
    if (!doubtsPlannedSize(diagnosis) && !diagnosis.suggestions.empty()) {
        const Bytes most =
            std::ranges::max(diagnosis.suggestions, {}, &Diagnosis::Suggestion::requiredBytes).requiredBytes;
        advice.push_back(
            fmt::format("Other builds print the same and need up to {}. Name yours with --sdk and --kernels",
                        exactSize(most)));
    }
    if (isAlone) {
        advice.emplace_back(
            "That is for this model alone. If others share the arena, name them all, in the order of their "
            "AllocateTensors");
    }
    if (const auto& shortage = diagnosis.log.failure.shortage; shortage && shortage->missing > 0_B) {
        advice.push_back(fmt::format(
            "The log's {} missing bytes are only what that one allocation lacked; others may follow it",
            groupedDigits(shortage->missing.value)));
    }
}

void addResolverAdvice(std::vector<std::string>& advice, const Firmware& firmware, std::string_view reason) {
    std::set<std::string> calls;
    for (const std::string& type : firmware.operators) {
        const std::string method = resolverMethod(type);
        calls.insert(method.empty() ? fmt::format("a kernel of your own for {}", type) : method + "()");
    }
    advice.push_back(fmt::format("{}. The {} a MicroMutableOpResolver<{}> with {}", reason,
                                 firmware.plans.size() == 1 ? "model needs" : "models need", calls.size(),
                                 fmt::join(calls, ", ")));
}

void addVariablesAdvice(std::vector<std::string>& advice, const Firmware& firmware) {
    if (const std::vector<std::int64_t> variables = resourceVariablesOfEach(firmware);
        std::ranges::max(variables) > 0) {
        advice.push_back(
            fmt::format("VAR_HANDLE keeps its state in a MicroResourceVariables, which the firmware must "
                        "make and hand to the interpreter: {}",
                        fmt::join(startUpCode("arena, sizeof arena", variables), " ")));
    }
}

void addErrorsOfPlans(std::vector<std::string>& advice, const Firmware& firmware) {
    for (const PlanPtr& plan : firmware.plans) {
        for (const Finding& finding : plan->findings) {
            if (finding.level == Level::Error || finding.kind == FindingKind::FailedAssertion) {
                advice.push_back((firmware.plans.size() == 1 ? "" : plan->schedule.model->name + ": ") +
                                 finding.message);
            }
        }
    }
}

std::vector<std::string> adviceOnProcess(const Diagnosis& diagnosis) {
    std::vector<std::string> advice;
    if (diagnosis.log.failure.isInARun) {
        advice.emplace_back(
            "The model was loaded and prepared, since most kernels check their types only when they first "
            "run");
    } else if (hasNothingToRead(diagnosis)) {
        advice.emplace_back(
            "No line of it tells of a plan, a trace or a refusal. Run with ENABLE_LOG=1, and keep both "
            "standard "
            "output and standard error");
    }
    addErrorsOfPlans(advice, diagnosis.firmware);
    if (diagnosis.advisedBytes) {
        advice.push_back(fmt::format("The model needs {}, of which the arenas are {}",
                                     requiredText(diagnosis.firmware),
                                     exactSize(diagnosis.firmware.plans.front()->totalBytes)));
    }
    return advice;
}

/// What happened and what to change, a sentence each.
std::vector<std::string> adviceOf(const Diagnosis& diagnosis) {
    if (!userGivesArena(diagnosis)) {
        return adviceOnProcess(diagnosis);
    }
    const Firmware& firmware = diagnosis.firmware;
    const bool isAlone = firmware.plans.size() == 1;
    const DeviceLog& log = diagnosis.log;
    std::vector<std::string> advice;
    if (const auto& failed = diagnosis.comparison.failedModel; failed && !isAlone) {
        advice.push_back(fmt::format("It happened in model {}, {}", *failed + 1, firmware.nameOf(*failed)));
    }
    if (log.failure.cause == FailureCause::ArenaTooSmall) {
        addArenaAdvice(advice, diagnosis);
    } else if (log.failure.cause == FailureCause::MissingOperator) {
        addResolverAdvice(advice, firmware, "The log names only the first one");
    } else if (log.failure.cause == FailureCause::MissingVariables) {
        addVariablesAdvice(advice, firmware);
    } else if (log.failure.cause == FailureCause::Unknown) {
        advice.emplace_back(
            "TFLite Micro prints the cause before such a line, unless it is built with "
            "TF_LITE_STRIP_ERROR_STRINGS or without a DebugLog");
        addResolverAdvice(advice, firmware, "The usual causes are too small an arena and a missing operator");
        addVariablesAdvice(advice, firmware);
    } else if (hasNothingToRead(diagnosis)) {
        advice.emplace_back(
            "No line of it is one of TFLite Micro's error messages, allocation records or profiles. A build "
            "with TF_LITE_STRIP_ERROR_STRINGS prints none of these, and neither does one without a DebugLog");
    }
    addErrorsOfPlans(advice, firmware);
    if (log.failure.cause != FailureCause::ArenaTooSmall && doubtsPlannedSize(diagnosis)) {
        addOtherBuildAdvice(advice, diagnosis);
    } else if (log.failure.cause != FailureCause::ArenaTooSmall && diagnosis.advisedBytes) {
        advice.push_back(fmt::format("The {} an arena of {}", isAlone ? "model needs" : "models need",
                                     requiredText(firmware)));
    }
    if (!firmware.options.device.cpu) {
        advice.emplace_back(
            "No device is named, so the plan is for a 64-bit desktop. Name yours with --cpu or --board");
    }
    return advice;
}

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
    Page page{firmwareName(diagnosis.firmware),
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
        json.field("model", firmwareName(firmware));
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
