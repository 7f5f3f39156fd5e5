#include "core/api/recording.h"

#include <algorithm>

#include "core/reports/traces.h"

namespace arenascope::api {
namespace {

std::vector<TensorRange> runWatchingRanges(arenascope::Execution& execution, RunKind kind) {
    const Schedule& schedule = execution.plan().schedule;
    std::map<std::pair<GraphIndex, TensorIndex>, TensorRange> byTensor;
    execution.beginNextRun(kind);
    execution.runToEnd([&](BufferId result) {
        const Buffer& buffer = schedule.buffers[result];
        const BufferValue value = execution.valueOf(result);
        if (const std::vector<double> values = realValues(value.tensor, value.data); !values.empty()) {
            const auto [least, greatest] = std::ranges::minmax(values);
            const TensorRange seen{buffer.graph.value, buffer.tensor.value, least, greatest};
            TensorRange& range = byTensor.emplace(std::pair(buffer.graph, buffer.tensor), seen).first->second;
            range.minimum = std::min(range.minimum, least);
            range.maximum = std::max(range.maximum, greatest);
        }
    });
    std::vector<TensorRange> ranges;
    ranges.reserve(byTensor.size());
    for (const auto& [tensor, range] : byTensor) {
        ranges.push_back(range);
    }
    return ranges;
}

std::vector<StepTime> timesOfSteps(const arenascope::Execution& execution) {
    const Trace& trace = execution.trace();
    std::vector<StepTime> times;
    for (const StepIndex step : trace.times.indexes()) {
        if (trace.calls[step] > 0) {
            times.push_back({step.value, execution.plan().schedule.stepLabel(step), trace.times[step]});
        }
    }
    return times;
}

}  // namespace

Recording runRecorded(arenascope::Execution& execution, const RecordingOptions& options, RunKind kind) {
    Recording recording;
    if (options.tensorRanges) {
        recording.tensorRanges = runWatchingRanges(execution, kind);
    } else {
        execution.run(kind);
    }
    if (options.stepTimes) {
        recording.stepTimes = timesOfSteps(execution);
    }
    if (!options.traceFile.empty()) {
        writeFile(options.traceFile, perfettoTrace(execution.plan().schedule, execution.trace().times));
    }
    return recording;
}

}  // namespace arenascope::api
