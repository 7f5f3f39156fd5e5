#include "core/planning/runtimes/tflm/sharing.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/planning/runtimes/tflm/allocations.h"

namespace arenascope::tflm {
namespace {

/// A saved plan without its model, or one with a measured tail, tells only its sums.
bool canReplay(const Plan& plan) {
    return plan.schedule.model && !plan.schedule.options.runtime.persistent;
}

/// Allocations that need at least as much as such a plan does. Its tail includes the allocator's objects.
std::vector<Allocation> standInsFor(const Plan& plan, AllocatorKind kind) {
    Bytes tail;
    Bytes startUp;
    for (const OutsidePart& part : plan.schedule.outside) {
        (part.borrowsArenas ? startUp : tail) += part.bytes;
    }
    if (kind == AllocatorKind::Split) {
        // The start-up may have borrowed all of the tail, and a split allocator's objects are a little
        // larger.
        startUp += tail;
        tail += arenaAlignment;
    }
    return {{.area = Area::Requests},
            {.area = Area::Tail, .bytes = tail},
            {.area = Area::Temporary, .bytes = startUp},
            {.area = Area::Head, .bytes = plan.totalBytes}};
}

}  // namespace

SharedArena shareArena(std::span<const PlanPtr> plans) {
    require(!plans.empty(), "an arena needs at least one model");
    const Device device = plans.front()->schedule.options.device.resolved();
    Replay whole;
    Replay split;
    if (canReplay(*plans.front())) {
        whole.apply(allocatorObjects(device, AllocatorKind::Plain));
        split.apply(allocatorObjects(device, AllocatorKind::Split));
    }
    SharedArena arena;
    std::size_t largestHead = 0;
    Bytes inInvoke;
    for (std::size_t index = 0; index < plans.size(); ++index) {
        const Plan& plan = *plans[index];
        require(plan.schedule.options.device.resolved() == device,
                "models that share an arena must be planned for the same device");
        const Bytes needBefore = whole.need();
        if (canReplay(plan)) {
            const ModelNeeds needs = needsOf(*plan.schedule.model, plan.schedule.options);
            const auto allocations = allocationsOf(needs, plan.totalBytes);
            inInvoke = std::max(inInvoke, descriptorsInInvoke(needs));
            whole.apply(allocations);
            split.apply(allocations);
        } else {
            whole.apply(standInsFor(plan, AllocatorKind::Plain));
            split.apply(standInsFor(plan, AllocatorKind::Split));
        }
        arena.estimated = arena.estimated || plan.estimated || !canReplay(plan);
        arena.tailOfEach.push_back(whole.tail() - arena.tail);
        arena.tail = whole.tail();
        largestHead = plan.totalBytes > plans[largestHead]->totalBytes ? index : largestHead;
        arena.decidingModel = whole.need() > needBefore ? index : arena.decidingModel;
    }
    if (whole.need() == whole.head() + whole.tail()) {
        arena.decidingModel = largestHead;
    }
    arena.requiredBytes =
        alignUp(std::max(whole.need(), whole.head() + inInvoke + whole.tail()), arenaAlignment);
    arena.head = whole.head();
    arena.headPart = alignUp(std::max(split.needWithoutTail(), split.head() + inInvoke), arenaAlignment);
    arena.tailPart = alignUp(split.tail(), arenaAlignment);
    return arena;
}

std::optional<SplitSizes> splitSizesOf(const ModelNeeds& needs, std::optional<Bytes> measuredTail) {
    if (descriptorsInInvoke(needs) > 0_B) {
        return std::nullopt;  // The head's buffer would have to be larger than the head.
    }
    Replay split;
    split.apply(allocatorObjects(needs.device, AllocatorKind::Split));
    split.apply(allocationsOf(needs));
    // A split allocator's objects are up to 16 bytes larger.
    const Bytes tail = measuredTail ? *measuredTail + arenaAlignment : split.tail();
    return SplitSizes{split.needWithoutTail(), alignUp(tail, arenaAlignment), arenaAlignment};
}

}  // namespace arenascope::tflm
