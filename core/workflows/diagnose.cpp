#include "core/workflows/diagnose.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/formats/log_reader.h"
#include "core/ir/op_names.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/search/plan_model.h"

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

/// The differences that need no knowledge of the runtime: operators that the model lacks, and refusals.
std::vector<std::string> differencesInOperators(const Plan& plan, const DeviceLog& log) {
    const Model& model = *plan.schedule.model;
    const DeviceLog::Failure& failure = log.failure;
    std::vector<std::string> differences;
    if (!failure.operatorType.empty() && !hasOperator(model, failure.operatorType, failure.op)) {
        differences.push_back(
            fmt::format("The log names {}{}, which the model does not have", failure.operatorType,
                        failure.op.valid() ? fmt::format(" as operator {}", failure.op) : ""));
    } else if (failure.cause == FailureCause::Refused && !plan.hasErrors()) {
        differences.emplace_back("The device refused the model, and the plan expects it to run");
    }
    std::set<std::string> tags;
    for (const Timings* timings : {&log.events, &log.ticksOfTags}) {
        for (const DeviceLog::Timing& timing : *timings) {
            // Any other tag is the firmware's own.
            if (tags.insert(timing.tag).second && opCodeNamed(timing.tag) != OpCode::CUSTOM &&
                !hasOperator(model, timing.tag)) {
                differences.push_back(
                    fmt::format("The profile has {}, which the model does not have", timing.tag));
            }
        }
    }
    return differences;
}

LogComparison compareWithPlan(const Plan& plan, const DeviceLog& log) {
    LogComparison comparison = traitsOf(plan.schedule.options).compareLog(plan, log);
    std::ranges::move(differencesInOperators(plan, log), std::back_inserter(comparison.differences));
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

std::vector<Diagnosis::Suggestion> devicesThatAgree(const ModelPtr& model, PlanOptions options,
                                                    const DeviceLog& log, const std::stop_token& stop) {
    std::vector<Diagnosis::Suggestion> suggestions;
    for (const DeviceOptions& candidate : devicesToSuggest()) {
        options.device = candidate;
        if (const PlanPtr plan = tryPlan(model, options, stop);
            plan && compareWithPlan(*plan, log).differences.empty()) {
            suggestions.push_back({*candidate.cpu, candidate.resolved().kernels, plan->requiredBytes});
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

Profile profileOf(const Schedule& schedule, const DeviceLog& log) {
    std::set<std::string> types;
    for (const Step& step : schedule.steps) {
        types.insert(step.type);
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
    Profile profile{.ticksByStep = ticksOfSteps(schedule, events)};
    for (const auto& [type, ticks] : sums) {
        profile.ticksByType.push_back({type, ticks});
    }
    std::ranges::stable_sort(profile.ticksByType, std::greater{}, &Profile::OfType::ticks);
    return profile;
}

}  // namespace

Diagnosis diagnose(const ModelPtr& model, PlanOptions options, std::string_view logText,
                   const std::stop_token& stop) {
    const RuntimeTraits& withLogs = *std::ranges::find_if(
        allRuntimes(), [](const RuntimeTraits& each) { return each.compareLog != nullptr; });
    options.runtime.name = options.runtime.name.value_or(withLogs.runtime);
    require(traitsOf(options).compareLog != nullptr, "the logs of {} cannot be read, only those of {}",
            nameOf(*options.runtime.name), nameOf(withLogs.runtime));
    Diagnosis diagnosis{.plan = planModel(model, options, stop), .log = parseDeviceLog(logText)};
    diagnosis.comparison = compareWithPlan(*diagnosis.plan, diagnosis.log);
    if (!diagnosis.comparison.differences.empty()) {
        diagnosis.suggestions = devicesThatAgree(model, options, diagnosis.log, stop);
    }
    diagnosis.profile = profileOf(diagnosis.plan->schedule, diagnosis.log);
    return diagnosis;
}

}  // namespace arenascope
