#include "core/planning/checking/lifetimes.h"

#include <algorithm>

namespace arenascope {
namespace {

IndexedVector<BufferId, StepIndex> lastNeeds(const Schedule& schedule) {
    IndexedVector<BufferId, StepIndex> needed(schedule.buffers.size());
    const auto need = [&](BufferId buffer, StepIndex step) {
        if (buffer.valid()) {
            needed[buffer] = std::max(needed[buffer], step);
        }
    };
    for (const StepIndex step : schedule.steps.indexes()) {
        const StepIndex end = endOfCall(schedule, step);
        for (const Operand& operand : schedule.steps[step].operands) {
            need(operand.buffer, end);
        }
    }
    for (const Routine& routine : schedule.routines) {
        // In training the prediction serves the loss, and is not handed back.
        for (const BufferId output : routine.outputs) {
            need(schedule.training ? BufferId() : output, routine.steps.past);
        }
        for (const BufferId input : routine.inputs) {
            need(schedule.options.runtime.keepInput && routine.graph == schedule.entry ? input : BufferId(),
                 routine.steps.past);
        }
    }
    for (const BufferId id : schedule.buffers.indexes()) {
        const std::optional<CacheRows>& cache = schedule.buffers[id].cache;
        need(schedule.buffers[id].storage == Storage::Carried || (cache && cache->staysPut) ? id : BufferId(),
             schedule.steps.nextIndex());
        if (const Buffer& buffer = schedule.buffers[id]; buffer.window) {
            need(buffer.window->previous, buffer.first);
        }
    }
    return needed;
}

}  // namespace

IndexedVector<BufferId, BufferId> rootsOf(const Schedule& schedule) {
    IndexedVector<BufferId, BufferId> roots(schedule.buffers.size());
    std::vector<BufferId> chain;
    for (const BufferId start : schedule.buffers.indexes()) {
        BufferId at = start;
        for (chain = {at}; !roots[at].valid() && schedule.buffers[at].aliasOf().valid();
             chain.push_back(at)) {
            at = schedule.buffers[at].aliasOf();
        }
        const BufferId root = roots[at].valid() ? roots[at] : at;
        for (const BufferId link : chain) {
            roots[link] = root;
        }
    }
    return roots;
}

IndexedVector<BufferId, Lifetime> lifetimesOfRoots(const Schedule& schedule,
                                                   const IndexedVector<BufferId, BufferId>& roots) {
    IndexedVector<BufferId, Lifetime> lifetimes;
    lifetimes.reserve(schedule.buffers.size());
    for (const Buffer& buffer : schedule.buffers) {
        lifetimes.add({buffer.first, buffer.last});
    }
    for (const BufferId id : schedule.buffers.indexes()) {
        Lifetime& lifetime = lifetimes[roots[id]];
        lifetime = {std::min(lifetime.first, schedule.buffers[id].first),
                    std::max(lifetime.last, schedule.buffers[id].last)};
    }
    return lifetimes;
}

StepIndex endOfCall(const Schedule& schedule, StepIndex step) {
    StepIndex end = step;
    for (const RoutineIndex child : schedule.steps[step].children) {
        end = std::max(end, schedule.routines[child].steps.past - 1);
    }
    return end;
}

Lifetimes::Lifetimes(const Schedule& schedule)
    : roots(rootsOf(schedule)),
      ofRoots(lifetimesOfRoots(schedule, roots)),
      neededUntil(lastNeeds(schedule)),
      rootNeededUntil(roots.size()) {
    for (const BufferId id : roots.indexes()) {
        rootNeededUntil[roots[id]] = std::max(rootNeededUntil[roots[id]], neededUntil[id]);
    }
}

}  // namespace arenascope
