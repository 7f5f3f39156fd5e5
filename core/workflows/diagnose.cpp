#include "core/workflows/diagnose.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/formats/log_reader.h"
#include "core/ir/op_names.h"
#include "core/ir/ruled_out.h"
#include "core/planning/options/runtime_traits.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {
namespace {

using Timings = std::vector<DeviceLog::Timing>;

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
    for (const Timings* timings : {&log.events, &log.ticksOfTags}) {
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
    LogComparison comparison = traitsOf(firmware.options).compareLog(firmware.plans, log);
    std::ranges::move(differencesInOperators(firmware, log), std::back_inserter(comparison.differences));
    if (const auto named = modelsWith(firmware, log.failure.operatorType, log.failure.op);
        !comparison.failedModel && named.size() == 1) {
        comparison.failedModel = named.front();
    }
    return comparison;
}

/// One device of each kind that gives other sizes than the rest.
std::vector<DeviceOptions> devicesToSuggest() {
    std::vector<DeviceOptions> devices;
    devices.reserve(commonCpus.size());
    for (const Cpu cpu : commonCpus) {
        devices.push_back({.cpu = cpu});
    }
    devices.insert(devices.end(), {{.cpu = Cpu::CortexM4, .kernels = KernelLibrary::Reference},
                                   {.cpu = Cpu::Esp32},
                                   {.cpu = Cpu::Riscv32},
                                   {.cpu = Cpu::Host}});
    return devices;
}

std::vector<Diagnosis::Suggestion> devicesThatAgree(const std::vector<ModelPtr>& models, PlanOptions options,
                                                    const DeviceLog& log, const std::stop_token& stop) {
    std::vector<Diagnosis::Suggestion> suggestions;
    for (const DeviceOptions& candidate : devicesToSuggest()) {
        options.device = candidate;
        try {
            if (const Firmware firmware = planFirmware(models, options, stop);
                compareWithPlans(firmware, log).differences.empty()) {
                suggestions.push_back({*candidate.cpu, candidate.resolved().kernels, firmware.requiredBytes});
            }
        } catch (const RuledOut&) {
            continue;
        }
    }
    return suggestions;
}

/// The steps that a profiler sees in one run. The first run also has those of a subgraph that runs once.
std::vector<StepIndex> profiledSteps(const Schedule& schedule, bool firstRun) {
    std::vector<StepIndex> steps;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        if (step.op.valid() && (firstRun || step.graph == schedule.entry)) {
            steps.push_back(index);
        }
    }
    return steps;
}

/// An event names only its operator's type. So ticks are taken from whole runs, or from the beginning of one
/// that the log's end cuts short.
IndexedVector<StepIndex, std::optional<std::int64_t>> ticksOfSteps(const Schedule& schedule,
                                                                   const Timings& events) {
    const std::array runs{profiledSteps(schedule, true), profiledSteps(schedule, false)};
    IndexedVector<StepIndex, std::int64_t> sums(schedule.steps.size());
    IndexedVector<StepIndex, std::int64_t> counts(schedule.steps.size());
    std::size_t endOfLastRun = 0;
    for (std::size_t start = 0; start < events.size(); start = std::max(start + 1, endOfLastRun)) {
        for (const std::vector<StepIndex>& run : runs) {
            const std::size_t length = std::min(run.size(), events.size() - start);
            const auto isEventOf = [&](StepIndex step, const DeviceLog::Timing& event) {
                return schedule.steps[step].type == event.tag;
            };
            if ((length == run.size() || start == endOfLastRun) &&
                std::ranges::equal(std::span(run).first(length), std::span(events).subspan(start, length),
                                   isEventOf)) {
                for (std::size_t place = 0; place < length; ++place) {
                    sums[run[place]] += events[start + place].ticks;
                    ++counts[run[place]];
                }
                endOfLastRun = start + length;
                break;
            }
        }
    }
    IndexedVector<StepIndex, std::optional<std::int64_t>> means(endOfLastRun > 0 ? sums.size() : 0);
    for (const StepIndex step : means.indexes()) {
        means[step] = counts[step] > 0 ? std::optional(sums[step] / counts[step]) : std::nullopt;
    }
    return means;
}

/// Whether the events of a later model could be taken for a run of the first.
bool laterModelLooksLikeFirst(const Firmware& firmware) {
    const auto typesOf = [](const Schedule& schedule) {
        std::vector<std::string> types;
        for (const StepIndex step : profiledSteps(schedule, false)) {
            types.push_back(schedule.steps[step].type);
        }
        return types;
    };
    const std::vector<std::string> first = typesOf(firmware.plans.front()->schedule);
    return std::any_of(firmware.plans.begin() + 1, firmware.plans.end(), [&](const PlanPtr& plan) {
        const std::vector<std::string> later = typesOf(plan->schedule);
        return std::ranges::mismatch(later, first).in1 == later.end() ||
               !std::ranges::search(later, first).empty();
    });
}

Profile profileOf(const Firmware& firmware, const DeviceLog& log) {
    std::set<std::string> types;
    for (const PlanPtr& plan : firmware.plans) {
        for (const Step& step : plan->schedule.steps) {
            types.insert(step.type);
        }
    }
    const auto ofOperators = [&](Timings timings) {
        std::erase_if(timings, [&](const DeviceLog::Timing& each) { return !types.contains(each.tag); });
        return timings;
    };
    const Timings events = ofOperators(log.events);
    std::map<std::string, std::int64_t> sums;
    for (const DeviceLog::Timing& timing : events.empty() ? ofOperators(log.ticksOfTags) : events) {
        sums[timing.tag] += timing.ticks;
    }
    Profile profile;
    if (!laterModelLooksLikeFirst(firmware)) {
        profile.ticksByStep = ticksOfSteps(firmware.plans.front()->schedule, events);
    }
    for (const auto& [type, ticks] : sums) {
        profile.ticksByType.push_back({type, ticks});
    }
    std::ranges::stable_sort(profile.ticksByType, std::greater{}, &Profile::OfType::ticks);
    return profile;
}

}  // namespace

Diagnosis diagnose(const std::vector<ModelPtr>& models, PlanOptions options, std::string_view logText,
                   const std::stop_token& stop) {
    const RuntimeTraits& withLogs = *std::ranges::find_if(
        allRuntimes(), [](const RuntimeTraits& each) { return each.compareLog != nullptr; });
    options.runtime.name = options.runtime.name.value_or(withLogs.runtime);
    require(traitsOf(options).compareLog != nullptr, "the logs of {} cannot be read, only those of {}",
            nameOf(*options.runtime.name), nameOf(withLogs.runtime));
    Diagnosis diagnosis{.firmware = planFirmware(models, options, stop), .log = parseDeviceLog(logText)};
    diagnosis.comparison = compareWithPlans(diagnosis.firmware, diagnosis.log);
    if (!diagnosis.comparison.differences.empty()) {
        diagnosis.suggestions = devicesThatAgree(models, options, diagnosis.log, stop);
    }
    diagnosis.profile = profileOf(diagnosis.firmware, diagnosis.log);
    return diagnosis;
}

}  // namespace arenascope
