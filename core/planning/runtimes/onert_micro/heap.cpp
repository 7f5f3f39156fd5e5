#include "core/planning/runtimes/onert_micro/heap.h"

#include <utility>

#include "core/planning/runtimes/onert_micro/device_heap.h"

namespace arenascope::onert_micro {

Heap::Heap(ScheduleBuilder& builder) : builder_(builder) {
    Schedule& schedule = builder.schedule();
    const Bytes header = schedule.options.runtime.heapHeader.value_or(defaultHeapHeader);
    arena_ = schedule.arenas.add({.name = "heap", .blockHeader = header});
}

void Heap::allocate(BufferId id, StepIndex step) {
    if (!id.valid() || (records_.has(id) && records_[id].lifetime) ||
        builder_[id].storage == Storage::Dynamic) {
        return;
    }
    builder_[id].alignment = builder_.schedule().options.runtime.alignment.value_or(defaultHeapAlignment);
    builder_.schedule().arenas[arena_].events.push_back({Event<BufferId>::Claim, id});
    take(id, id, step);
}

void Heap::handOver(BufferId input, BufferId output, StepIndex step) {
    builder_[output].setAlias(input);
    take(output, giveUp(input, step), step);
}

void Heap::release(BufferId id, StepIndex step) {
    if (holds(id)) {
        builder_.schedule().arenas[arena_].events.push_back({Event<BufferId>::Release, giveUp(id, step)});
    }
}

void Heap::close() {
    for (const BufferId id : records_.indexes()) {
        if (const std::optional<Lifetime> lifetime = records_[id].lifetime) {
            builder_[id].first = lifetime->first;
            builder_[id].last = std::max(lifetime->first, holds(id) ? builder_.lastStep() : lifetime->last);
        }
    }
}

void Heap::take(BufferId holder, BufferId block, StepIndex step) {
    builder_[holder].arena = arena_;
    records_.resize(builder_.schedule().buffers.size());
    records_[holder] = {Lifetime{.first = step}, block};
}

BufferId Heap::giveUp(BufferId holder, StepIndex step) {
    records_[holder].lifetime->last = step;
    return std::exchange(records_[holder].block, BufferId());
}

}  // namespace arenascope::onert_micro
