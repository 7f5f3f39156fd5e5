#include "core/planning/runtimes/onert_micro/heap.h"

namespace arenascope::onert_micro {
namespace {

// Like the malloc of a small 32-bit C library.
constexpr Bytes defaultAlignment{8};
constexpr Bytes defaultHeader{8};

}  // namespace

Heap::Heap(ScheduleBuilder& builder) : builder_(builder) {
    Schedule& schedule = builder.schedule();
    const Bytes header = schedule.options.heapHeader.value_or(defaultHeader);
    arena_ = schedule.arenas.add({.name = "heap", .blockHeader = header});
    schedule.assumptions.push_back(fmt::format(
        "onert-micro's portable kernels, and a first-fit malloc that aligns to {} bytes and keeps {} "
        "before each block. The runtime's own containers are not counted: allow for them with --reserve.",
        schedule.options.alignment.value_or(defaultAlignment), counted(header.value, "byte")));
}

void Heap::allocate(BufferId id, StepIndex step) {
    if (!id.valid() || lives_.contains(id) || builder_[id].storage == Storage::Dynamic) {
        return;
    }
    builder_[id].arena = arena_;
    builder_[id].alignment = builder_.schedule().options.alignment.value_or(defaultAlignment);
    builder_.schedule().arenas[arena_].events.push_back({Event<BufferId>::Claim, id});
    blocks_[id] = id;
    lives_[id].first = step;
}

void Heap::handOver(BufferId input, BufferId output, StepIndex step) {
    builder_[output].arena = arena_;
    builder_[output].aliasOf = input;
    blocks_[output] = blocks_.at(input);
    blocks_.erase(input);
    lives_[input].last = step;
    lives_[output].first = step;
}

void Heap::release(BufferId id, StepIndex step) {
    if (const auto block = blocks_.extract(id)) {
        builder_.schedule().arenas[arena_].events.push_back({Event<BufferId>::Release, block.mapped()});
        lives_[id].last = step;
    }
}

void Heap::close() {
    for (const auto& [id, life] : lives_) {
        builder_[id].first = life.first;
        builder_[id].last = std::max(life.first, holds(id) ? builder_.lastStep() : life.last);
    }
}

}  // namespace arenascope::onert_micro
