#include "core/reports/diagnosis_report.h"

#include <algorithm>
#include <set>

#include "core/formats/json/json_writer.h"
#include "core/reports/c_header.h"
#include "core/reports/c_start_up.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

std::string deviceFlagsOf(const Diagnosis::Suggestion& device) {
    const bool usual = device.kernels == usualDevice(device.cpu).kernels;
    return fmt::format("--cpu {}{}{}", nameOf(device.cpu), usual ? "" : " --kernels ",
                       usual ? "" : nameOf(device.kernels));
}

bool hasNothingToRead(const Diagnosis& diagnosis) {
    return diagnosis.log.failure.cause == FailureCause::None && !diagnosis.log.hasMeasurements() &&
           diagnosis.profile.ticksByType.empty();
}

std::string failureHeading(const Diagnosis& diagnosis) {
    const DeviceLog::Failure& failure = diagnosis.log.failure;
    const std::string type = failure.operatorType.empty() ? "an operator" : failure.operatorType;
    switch (failure.cause) {
        case FailureCause::ArenaTooSmall: return "The arena is too small";
        case FailureCause::MissingOperator: return fmt::format("The firmware has not registered {}", type);
        case FailureCause::Refused:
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

void addArenaAdvice(std::vector<std::string>& advice, const Diagnosis& diagnosis) {
    const LogComparison& comparison = diagnosis.comparison;
    const bool isAlone = diagnosis.firmware.plans.size() == 1;
    if (!comparison.differences.empty()) {
        advice.emplace_back("The log does not agree with this plan, so do not rely on the plan's size yet");
        return;
    }
    if (const auto& given = comparison.arenaGiven) {
        const std::string size = given->least == given->most
                                     ? exactSize(given->least)
                                     : fmt::format("{} to {} bytes", groupedDigits(given->least.value),
                                                   groupedDigits(given->most.value));
        advice.push_back(fmt::format("The firmware gave {} {}{}", isAlone ? "this model" : "the models", size,
                                     comparison.failedAllocation.empty()
                                         ? ""
                                         : ", which left no room for " + comparison.failedAllocation));
    }
    advice.push_back(
        fmt::format("Give the arena {}, and declare it with alignas(16)", requiredText(diagnosis.firmware)));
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

/// What happened and what to change, a sentence each.
std::vector<std::string> adviceOf(const Diagnosis& diagnosis) {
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
    for (const PlanPtr& plan : firmware.plans) {
        for (const Finding& finding : plan->findings) {
            if (finding.level == Level::Error || finding.kind == FindingKind::FailedAssertion) {
                advice.push_back((isAlone ? "" : plan->schedule.model->name + ": ") + finding.message);
            }
        }
    }
    if (log.failure.cause != FailureCause::ArenaTooSmall && !firmware.hasErrors &&
        diagnosis.comparison.differences.empty()) {
        advice.push_back(fmt::format("The {} an arena of {}", isAlone ? "model needs" : "models need",
                                     requiredText(firmware)));
    }
    if (!firmware.options.device.cpu) {
        advice.emplace_back(
            "No device is named, so the plan is for a 64-bit desktop. Name yours with --cpu or --board");
    }
    return advice;
}

PageSection differencesSection(const Diagnosis& diagnosis) {
    constexpr std::size_t mostShown = 12;
    const std::vector<std::string>& differences = diagnosis.comparison.differences;
    PageSection section{"The log compared with the plan"};
    if (differences.empty()) {
        if (diagnosis.log.hasMeasurements()) {
            section.lines.emplace_back("They agree in every figure");
        }
        return section;
    }
    const std::size_t shown = std::min(differences.size(), mostShown);
    section.lines.assign(differences.begin(), differences.begin() + static_cast<std::ptrdiff_t>(shown));
    if (shown < differences.size()) {
        section.lines.push_back(fmt::format("The JSON report lists {} more", differences.size() - shown));
    }
    if (diagnosis.suggestions.empty()) {
        section.lines.emplace_back(
            "No other device explains this. The firmware may have another model, another "
            "version of TFLite Micro, other kernels, or more models in its arena");
    } else {
        section.columns = {{"The log agrees with"}, {"Arena needed", PageColumn::Right}};
    }
    for (const Diagnosis::Suggestion& device : diagnosis.suggestions) {
        section.rows.push_back({deviceFlagsOf(device), groupedDigits(device.requiredBytes.value)});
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
    if (allTicks == 0_B && !profile.ticksByType.empty()) {
        return {{.heading = "Profile",
                 .lines = {"All ticks are 0, so the firmware gives TFLite Micro no timer"}}};
    }
    PageSection byType{"Ticks by type",
                       {{"Operator"}, {"Ticks", PageColumn::Right}, {"Share", PageColumn::Right}}};
    for (const auto& [type, ticks] : profile.ticksByType) {
        byType.rows.push_back({type, groupedDigits(ticks), percentText(Bytes(ticks), allTicks)});
    }
    PageSection byStep{diagnosis.firmware.plans.size() == 1 ? "Ticks by step"
                                                            : "Ticks by step of " + plan.schedule.model->name,
                       {{"Step", PageColumn::Right},
                        {"Operator"},
                        {"Ticks", PageColumn::Right},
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
              {verdict, differencesSection(diagnosis)}};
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
        json.field("estimated", firmware.estimated);
        json.field("advice", adviceOf(diagnosis));
        json.field("differences", diagnosis.comparison.differences);
        json.records("suggestions", diagnosis.suggestions, [&](const Diagnosis::Suggestion& device) {
            json.field("cpu", device.cpu);
            json.field("kernels", device.kernels);
            json.field("required_bytes", device.requiredBytes);
        });
        json.field("ticks_by_step", diagnosis.profile.ticksByStep);
        json.records("ticks_by_type", diagnosis.profile.ticksByType, [&](const Profile::OfType& each) {
            json.field("type", each.type);
            json.field("ticks", each.ticks);
        });
    });
}

}  // namespace arenascope
