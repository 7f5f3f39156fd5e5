#include "core/reports/diagnosis_advice.h"

#include <algorithm>
#include <set>

#include "core/base/sentence.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/c_header.h"
#include "core/reports/c_start_up.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

bool hasNothingToRead(const Diagnosis& diagnosis) {
    return diagnosis.log.failure.cause == FailureCause::None && !diagnosis.log.hasMeasurements() &&
           diagnosis.log.planning.empty() && diagnosis.profile.ticksByType.empty();
}

/// The plan's size may be the one that has just failed.
bool doubtsPlannedSize(const Diagnosis& diagnosis) {
    return diagnosis.advisedBytes > diagnosis.firmware.requiredBytes;
}

void addOtherBuildAdvice(std::vector<PageLine>& advice, const Diagnosis& diagnosis) {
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
        sentence("Give the arena {}, and declare it with alignas(16). This plan's size may be the one that "
                 "has failed, since other builds print the same and need more. Name yours with {} and {} to "
                 "get its own size",
                 exactSize(diagnosis.advisedBytes.value_or(planned)), mention("sdk"), mention("kernels")));
}

void addArenaAdvice(std::vector<PageLine>& advice, const Diagnosis& diagnosis) {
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
        advice.push_back(sentence("Other builds print the same and need up to {}. Name yours with {} and {}",
                                  exactSize(most), mention("sdk"), mention("kernels")));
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

void addResolverAdvice(std::vector<PageLine>& advice, const Firmware& firmware, std::string_view reason) {
    std::set<std::string> calls;
    for (const std::string& type : firmware.operators) {
        const std::string method = resolverMethod(type);
        calls.insert(method.empty() ? fmt::format("a kernel of your own for {}", type) : method + "()");
    }
    advice.push_back(fmt::format("{}. The {} a MicroMutableOpResolver<{}> with {}", reason,
                                 firmware.plans.size() == 1 ? "model needs" : "models need", calls.size(),
                                 fmt::join(calls, ", ")));
}

void addVariablesAdvice(std::vector<PageLine>& advice, const Firmware& firmware) {
    if (const std::vector<std::int64_t> variables = resourceVariablesOfEach(firmware);
        std::ranges::max(variables) > 0) {
        advice.push_back(
            fmt::format("VAR_HANDLE keeps its state in a MicroResourceVariables, which the firmware must "
                        "make and hand to the interpreter: {}",
                        fmt::join(startUpCode("arena, sizeof arena", variables), " ")));
    }
}

void addErrorsOfPlans(std::vector<PageLine>& advice, const Firmware& firmware) {
    for (const PlanPtr& plan : firmware.plans) {
        for (const Finding& finding : plan->findings) {
            if (finding.level == Level::Error || finding.kind == FindingKind::FailedAssertion) {
                advice.push_back((firmware.plans.size() == 1 ? "" : plan->schedule.model->name + ": ") +
                                 finding.message);
            }
        }
    }
}

std::vector<PageLine> adviceOnProcess(const Diagnosis& diagnosis) {
    std::vector<PageLine> advice;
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

}  // namespace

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

std::vector<PageLine> adviceOf(const Diagnosis& diagnosis) {
    if (!userGivesArena(diagnosis)) {
        return adviceOnProcess(diagnosis);
    }
    const Firmware& firmware = diagnosis.firmware;
    const bool isAlone = firmware.plans.size() == 1;
    const DeviceLog& log = diagnosis.log;
    std::vector<PageLine> advice;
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
            sentence("No device is named, so the plan is for a 64-bit desktop. Name yours with {} or {}",
                     mention("cpu"), mention("board")));
    }
    return advice;
}

}  // namespace arenascope
