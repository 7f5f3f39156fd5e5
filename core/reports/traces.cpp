#include "core/reports/traces.h"

#include <algorithm>
#include <queue>

#include "core/formats/json/json_writer.h"
#include "core/planning/analysis/explain.h"

namespace arenascope {
namespace {

constexpr double microsecondsPerStep = 1000;
constexpr int stepsProcess = 1;

/// A buffer's life on an axis that starts at step 0; `past` is excluded.
IndexRange<StepIndex> tracedLifetime(const Buffer& buffer) {
    return {std::max(buffer.first, StepIndex(0)), buffer.last + 1};
}

/// The buffers that take bytes in some step, for each arena, by their first step.
IndexedVector<ArenaIndex, std::vector<BufferId>> tracedBuffers(const Schedule& schedule) {
    IndexedVector<ArenaIndex, std::vector<BufferId>> traced(schedule.arenas.size());
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        if (buffer.arena.valid() && buffer.last.valid()) {
            traced[buffer.arena].push_back(id);
        }
    }
    for (std::vector<BufferId>& buffers : traced) {
        std::ranges::stable_sort(buffers, {}, [&](BufferId id) { return schedule.buffers[id].first; });
    }
    return traced;
}

/// Slices on one track must nest, so buffers that live together get tracks of their own.
class Tracks {
public:
    int take(IndexRange<StepIndex> lifetime) {
        int track = static_cast<int>(ends_.size()) + 1;
        if (!ends_.empty() && ends_.top().first <= lifetime.first) {
            track = ends_.top().second;
            ends_.pop();
        }
        ends_.emplace(lifetime.past, track);
        return track;
    }

private:
    using End = std::pair<StepIndex, int>;
    std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
};

struct TraceEvent {
    std::string_view kind;
    std::string_view name;
    int process = stepsProcess;
    int track = 0;
    double start = 0;  ///< In microseconds, as the duration is.
    double duration = 0;
};

TraceEvent spanning(IndexRange<StepIndex> steps, TraceEvent event) {
    event.start = steps.first.value * microsecondsPerStep;
    event.duration = (steps.past.value - steps.first.value) * microsecondsPerStep;
    return event;
}

void writeTraceEvent(JsonWriter& json, const TraceEvent& event, const auto& fillArguments) {
    json.object([&] {
        json.field("ph", event.kind);
        json.field("name", event.name);
        json.field("pid", event.process);
        json.field("tid", event.track);
        json.field("ts", event.start);
        json.extra("dur", event.duration, 0.0);
        json.key("args").object(fillArguments);
    });
}

void traceStep(JsonWriter& json, const Schedule& schedule, StepIndex step, double start, double duration) {
    writeTraceEvent(json, {"X", schedule.stepLabel(step), stepsProcess, 1, start, duration}, [&] {
        json.field("step", step);
        json.field("phase", schedule.steps[step].phase);
        json.field("op", schedule.steps[step].op);
    });
}

void traceSteps(JsonWriter& json, const Plan& plan) {
    writeTraceEvent(json, {"M", "process_name"}, [&] { json.field("name", "steps"); });
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        traceStep(json, plan.schedule, step, step.value * microsecondsPerStep, microsecondsPerStep);
        writeTraceEvent(json, spanning({step, step}, {"C", "live"}),
                        [&] { json.field("bytes", plan.live[step]); });
    }
}

void traceArena(JsonWriter& json, const Plan& plan, ArenaIndex arena, const std::vector<BufferId>& buffers) {
    const int process = stepsProcess + 1 + arena.value;
    writeTraceEvent(json, {"M", "process_name", process},
                    [&] { json.field("name", plan.schedule.arenas[arena].name); });
    Tracks tracks;
    for (const BufferId id : buffers) {
        const Buffer& buffer = plan.schedule.buffers[id];
        const IndexRange<StepIndex> lifetime = tracedLifetime(buffer);
        writeTraceEvent(json, spanning(lifetime, {"X", buffer.key, process, tracks.take(lifetime)}), [&] {
            json.field("name", buffer.name);
            json.field("role", buffer.role);
            json.field("size", buffer.size);
            json.field("offset", plan.offsets[id]);
            json.field("why", whyAlive(plan, id));
        });
    }
}

}  // namespace

std::string perfettoTrace(const Plan& plan) {
    const auto traced = tracedBuffers(plan.schedule);
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("displayTimeUnit", "ms");
        json.key("traceEvents").array([&] {
            traceSteps(json, plan);
            for (const ArenaIndex arena : traced.indexes()) {
                traceArena(json, plan, arena, traced[arena]);
            }
        });
    });
}

std::string perfettoTrace(const Schedule& schedule,
                          const IndexedVector<StepIndex, std::chrono::nanoseconds>& times) {
    return JsonWriter::document([&](JsonWriter& json) {
        json.key("traceEvents").array([&] {
            double clock = 0;
            for (const StepIndex step : times.indexes()) {
                if (const double duration = std::chrono::duration<double, std::micro>(times[step]).count();
                    duration > 0) {
                    traceStep(json, schedule, step, clock, duration);
                    clock += duration;
                }
            }
        });
    });
}

std::string mondrianTrace(const Plan& plan) {
    const auto traced = tracedBuffers(plan.schedule);
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("schema_version", 1);
        json.records("segments", traced.indexes(), [&](ArenaIndex arena) {
            json.field("name", plan.schedule.arenas[arena].name);
            json.field("size", plan.arenas[arena].bytes);
            json.records("allocations", traced[arena], [&](BufferId id) {
                const Buffer& buffer = plan.schedule.buffers[id];
                json.field("offset", plan.offsets[id]);
                json.field("size", buffer.size);
                json.field("alive_from", tracedLifetime(buffer).first);
                json.field("alive_till", tracedLifetime(buffer).past);
                json.field("origin", buffer.name.empty() ? buffer.key : buffer.name);
            });
        });
    });
}

}  // namespace arenascope
