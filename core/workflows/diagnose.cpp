#include "core/workflows/diagnose.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/devices/known_devices.h"
#include "core/formats/log_reader.h"
#include "core/ir/op_names.h"
#include "core/ir/ruled_out.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/log_settings.h"

namespace arenascope {
namespace {

bool hasOperator(const Model& model, const std::string& type, OperatorIndex index = {}) {
    const auto isOfType = [&](const Operator& op) {
        return op.typeName() == type || opName(op.code) == type;
    };
    return std::ranges::any_of(model.graphs, [&](const Graph& graph) {
        return index.valid() ? graph.operators.has(index) && isOfType(graph.operators[index])
                             : std::ranges::any_of(graph.operators, isOfType);
    });
}

/// The places of the models that have such an operator.
std::vector<std::size_t> modelsWith(const Firmware& firmware, const std::string& type,
                                    OperatorIndex index = {}) {
    std::vector<std::size_t> models;
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        if (hasOperator(*firmware.plans[model]->schedule.model, type, index)) {
            models.push_back(model);
        }
    }
    return models;
}

/// The differences that need no knowledge of the runtime: operators that the models lack, and refusals.
std::vector<std::string> differencesInOperators(const Firmware& firmware, const DeviceLog& log) {
    const DeviceLog::Failure& failure = log.failure;
    const std::string_view lacking =
        firmware.plans.size() == 1 ? "the model does not have" : "none of the models has";
    std::vector<std::string> differences;
    if (!failure.operatorType.empty() && modelsWith(firmware, failure.operatorType, failure.op).empty()) {
        differences.push_back(
            fmt::format("The log names {}{}, which {}", failure.operatorType,
                        failure.op.valid() ? fmt::format(" as operator {}", failure.op) : "", lacking));
    } else if (failure.cause == FailureCause::MissingVariables &&
               modelsWith(firmware, std::string(opName(OpCode::VAR_HANDLE))).empty()) {
        differences.push_back(fmt::format("The log asks for resource variables, which {}", lacking));
    } else if (failure.cause == FailureCause::Refused && !firmware.hasErrors) {
        differences.emplace_back("The device refused the model, and the plan expects it to run");
    }
    std::set<std::string> tags;
    for (const auto* timings : {&log.events, &log.ticksOfTags}) {
        for (const DeviceLog::Timing& timing : *timings) {
            // Any other tag is the firmware's own.
            if (tags.insert(timing.tag).second && opCodeNamed(timing.tag) != OpCode::CUSTOM &&
                modelsWith(firmware, timing.tag).empty()) {
                differences.push_back(fmt::format("The profile has {}, which {}", timing.tag, lacking));
            }
        }
    }
    return differences;
}

LogComparison compareWithPlans(const Firmware& firmware, const DeviceLog& log) {
    LogComparison comparison = rulesOf(firmware.options).compareLog(firmware.plans, log);
    std::ranges::move(differencesInOperators(firmware, log), std::back_inserter(comparison.differences));
    if (const auto named = modelsWith(firmware, log.failure.operatorType, log.failure.op);
        !comparison.failedModel && named.size() == 1) {
        comparison.failedModel = named.front();
    }
    return comparison;
}

/// Nothing if the log contradicts the plans for this device.
std::optional<Diagnosis::Suggestion> asSuggestion(const Device& device, const std::vector<ModelPtr>& models,
                                                  PlanOptions options, const DeviceLog& log,
                                                  const std::stop_token& stop) {
    options.device = DeviceOptions::of(device);
    try {
        const Firmware firmware = planFirmware(models, options, stop);
        const LogComparison comparison = compareWithPlans(firmware, log);
        if (comparison.differences.empty()) {
            return Diagnosis::Suggestion{device, firmware.requiredBytes, comparison.arenaGiven};
        }
        return std::nullopt;
    } catch (const RuledOut&) {
        return std::nullopt;
    }
}

/// The builds for the CPU that the user has named. Failing those, one of each size for each other kind of
/// CPU.
std::vector<Diagnosis::Suggestion> devicesThatAgree(const std::vector<ModelPtr>& models,
                                                    const PlanOptions& options, const DeviceLog& log,
                                                    const std::stop_token& stop) {
    const Cpu own = options.device.resolved().cpu;
    std::vector<Cpu> cpus(commonCpus.begin(), commonCpus.end());
    cpus.insert(cpus.end(), {Cpu::Esp32, Cpu::Esp32P4, Cpu::Riscv32, Cpu::Host});
    std::erase(cpus, own);
    cpus.insert(cpus.begin(), own);
    std::vector<Diagnosis::Suggestion> suggestions;
    for (const Cpu cpu : cpus) {
        std::set<Bytes> sizes;
        for (const Device& build : buildsFor(cpu)) {
            if (const auto found = asSuggestion(build, models, options, log, stop);
                found && (sizes.insert(found->requiredBytes).second || cpu == own)) {
                suggestions.push_back(*found);
            }
        }
        if (options.device.cpu == cpu && !suggestions.empty()) {
            break;
        }
    }
    return suggestions;
}

/// A failure tells how much was missing, not how large the arena was. So a build that needs more prints the
/// same line for a larger arena, which may be the very size that the plan gives.
void weighLargerBuilds(Diagnosis& diagnosis, const std::vector<ModelPtr>& models, const PlanOptions& options,
                       const std::stop_token& stop) {
    const Bytes planned = diagnosis.firmware.requiredBytes;
    for (const Device& build : buildsFor(options.device.resolved().cpu)) {
        if (options.device.sdk.value_or(build.sdk) != build.sdk ||
            options.device.kernels.value_or(build.kernels) != build.kernels) {
            continue;
        }
        if (const auto found = asSuggestion(build, models, options, diagnosis.log, stop);
            found && found->requiredBytes > planned &&
            (found->arenaGiven || !diagnosis.comparison.arenaGiven)) {
            diagnosis.suggestions.push_back(*found);
        }
    }
    const auto mayHaveHadPlanned = [&](const Diagnosis::Suggestion& build) {
        return !build.arenaGiven || build.arenaGiven->most >= planned;
    };
    std::ranges::stable_partition(diagnosis.suggestions, mayHaveHadPlanned);
    for (const Diagnosis::Suggestion& build : diagnosis.suggestions) {
        if (mayHaveHadPlanned(build)) {
            diagnosis.advisedBytes = std::max(diagnosis.advisedBytes.value_or(planned), build.requiredBytes);
        }
    }
}

void requireReadable(const PlanOptions& options, std::size_t models) {
    std::vector<std::string_view> readable;
    for (const RuntimeTraits& runtime : allRuntimes()) {
        if (rulesOf(runtime.runtime).compareLog != nullptr) {
            readable.push_back(nameOf(runtime.runtime));
        }
    }
    const RuntimeTraits& runtime = traitsOf(options);
    require(rulesOf(runtime.runtime).compareLog != nullptr, "the logs of {} cannot be read, only those of {}",
            nameOf(runtime.runtime), fmt::join(readable, " and "));
    require(models == 1 || rulesOf(runtime.runtime).shareArena != nullptr,
            "{} gives each model arenas of its own, so its log is compared with one model at a time",
            nameOf(runtime.runtime));
}

/// The log may be of another model, whose settings this one cannot take. That is a difference, not an error.
void planAndCompare(Diagnosis& diagnosis, const std::vector<ModelPtr>& models, const PlanOptions& given,
                    const PlanOptions& filled, const std::stop_token& stop) {
    std::string obstacle;
    try {
        diagnosis.firmware = planFirmware(models, filled, stop);
    } catch (const InputError& error) {
        if (filled == given) {
            throw;
        }
        obstacle = fmt::format("The model cannot be planned with the log's settings: {}", error.what());
        diagnosis.firmware = planFirmware(models, given, stop);
    }
    diagnosis.comparison = compareWithPlans(diagnosis.firmware, diagnosis.log);
    if (!obstacle.empty()) {
        diagnosis.comparison.differences.push_back(std::move(obstacle));
    }
}

/// Only the options that a log can tell, in one form for equal plans.
PlanOptions loggableOptions(const PlanOptions& all) {
    PlanOptions options{.shapes = all.shapes, .training = all.training};
    options.runtime = {
        .name = all.runtime.name, .planner = all.runtime.planner, .executor = all.runtime.executor};
    options.training.trainLayers = all.training.trainLayers.value_or(0);
    return options;
}

}  // namespace

Diagnosis diagnose(const std::vector<ModelPtr>& models, PlanOptions options, std::string_view logText,
                   const std::stop_token& stop, AbsentOptions absent) {
    Diagnosis diagnosis{.log = parseDeviceLog(logText)};
    const DeviceLog& log = diagnosis.log;
    // A firmware's log may have no line of its runtime's at all.
    options.runtime.name = options.runtime.name.value_or(log.runtime.value_or(Runtime::Tflm));
    require(log.runtime.value_or(*options.runtime.name) == options.runtime.name,
            "this is a log of {0}, not of {2}; use {1}", nameOf(log.runtime.value_or(Runtime{})),
            cureBy("runtime", nameOf(log.runtime.value_or(Runtime{}))), nameOf(*options.runtime.name));
    requireReadable(options, models.size());
    const Model& model = *models.front();
    planAndCompare(diagnosis, models, options,
                   absent == AbsentOptions::FromLog ? filledFromLog(model, options, log) : options, stop);
    const Firmware& firmware = diagnosis.firmware;
    const bool agrees = diagnosis.comparison.differences.empty();
    const Planner planner = plannerOf(firmware.options);
    if ((!agrees || log.planning.planner.value_or(planner) != planner) &&
        loggableOptions(withLogSettings(model, firmware.options, log)) != loggableOptions(firmware.options)) {
        diagnosis.loggedOptions = withLogSettings(model, options, log);
    }
    const FailureCause cause = log.failure.cause;
    if (agrees && (cause == FailureCause::ArenaTooSmall || !firmware.hasErrors)) {
        diagnosis.advisedBytes = firmware.requiredBytes;
    }
    if (traitsOf(options).hasKernelLibraries && !agrees) {
        diagnosis.suggestions = devicesThatAgree(models, options, log, stop);
    } else if (traitsOf(options).hasKernelLibraries && diagnosis.advisedBytes &&
               (cause == FailureCause::ArenaTooSmall || cause == FailureCause::Unknown)) {
        weighLargerBuilds(diagnosis, models, options, stop);
    }
    diagnosis.profile = profileOf(firmware, log);
    return diagnosis;
}

}  // namespace arenascope
