#include "core/workflows/log_profile.h"

#include <algorithm>
#include <set>

namespace arenascope {
namespace {

using Timings = std::vector<DeviceLog::Timing>;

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

std::vector<Profile::OfType> typesByTicks(const std::map<std::string, std::int64_t>& sums) {
    std::vector<Profile::OfType> types;
    types.reserve(sums.size());
    for (const auto& [type, ticks] : sums) {
        types.push_back({type, ticks});
    }
    std::ranges::stable_sort(types, std::greater{}, &Profile::OfType::ticks);
    return types;
}

/// A trace names each operator. One that calls a subgraph is left out, since its time is that subgraph's.
Profile profileOfTrace(const Schedule& schedule, const std::vector<PlanningLog::Order>& runs) {
    struct Total {
        std::int64_t microseconds = 0;
        std::int64_t calls = 0;
    };
    std::map<std::tuple<GraphIndex, OperatorIndex, Phase>, Total> totals;
    for (const PlanningLog::Order& run : runs) {
        for (const PlanningLog::Call& call : run.calls) {
            if (call.microseconds) {
                Total& total =
                    totals[{run.graph, call.op, run.isBackward ? Phase::Backward : Phase::Forward}];
                total.microseconds += *call.microseconds;
                ++total.calls;
            }
        }
    }
    Profile profile{.isInMicroseconds = true};
    std::map<std::string, std::int64_t> sums;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        if (const auto total = totals.extract({step.graph, step.op, step.phase});
            total && step.children.empty()) {
            profile.ticksByStep.resize(schedule.steps.size());
            profile.ticksByStep[index] = total.mapped().microseconds / total.mapped().calls;
            sums[step.type] += total.mapped().microseconds;
        }
    }
    profile.ticksByType = typesByTicks(sums);
    return profile;
}

}  // namespace

Profile profileOf(const Firmware& firmware, const DeviceLog& log) {
    if (!log.planning.traced.empty()) {
        return profileOfTrace(firmware.plans.front()->schedule, log.planning.traced);
    }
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
    profile.ticksByType = typesByTicks(sums);
    return profile;
}

}  // namespace arenascope
