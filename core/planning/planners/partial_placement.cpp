#include "core/planning/planners/partial_placement.h"

namespace arenascope::planners {
namespace {

bool interchangeable(const Block& one, const Block& other) {
    return one.plain && other.plain && one.lifetime == other.lifetime && one.size == other.size &&
           one.alignment == other.alignment;
}

}  // namespace

PartialPlacement::PartialPlacement(const SearchSpace& space, Bytes ceiling, Effort& effort)
    : space_(space),
      ceiling_(ceiling),
      effort_(effort),
      refusedAt_(space.size(), unboundedHeight),
      floors_(space.moments(), unboundedHeight),
      room_(space.moments()),
      crossing_(space.moments()),
      onFloor_(space.moments()) {
    for (Moment moment = 0; moment < space.moments(); ++moment) {
        room_[moment] = ceiling + space.load().sparePadding[moment];
    }
    lowest_.reserve(space.size());
    for (const BlockIndex block : space.blocks()) {
        lowest_.add(space[block].pinned.value_or(0_B));
        account(space[block], -1);
    }
    for (Moment moment = 0; moment < space.moments(); ++moment) {
        for (const BlockIndex block : space.aliveAt(moment)) {
            floors_[moment] = std::min(floors_[moment], lowest_[block]);
            onFloor_[moment] = block;
        }
    }
}

bool PartialPlacement::place(BlockIndex block) {
    const Block& placed = space_[block];
    const Bytes offset = lowest_[block];
    change(lowest_[block], unboundedHeight);
    placed_.push_back(block);
    account(placed, 1);
    touch(placed.lifetime);
    for (Moment moment = placed.lifetime.first; moment <= placed.lifetime.last; ++moment) {
        change(floors_[moment], std::max(floors_[moment], offset + placed.leastClearance));
    }
    bool fits = true;
    effort_.spend(2 * space_.forNeighbours(block, [&](BlockIndex other) {
        if (fits && !isPlaced(other)) {
            change(refusedAt_[other], unboundedHeight);
            fits = raise(other, offset + space_.clearanceBetween(block, other));
        }
    }));
    return fits && updateFloors();
}

bool PartialPlacement::postpone(BlockIndex block) {
    const Bytes offset = lowest_[block];
    const Moment first = space_[block].lifetime.first;
    for (const BlockIndex twin : space_.startingIn({first, first})) {
        effort_.spend(1);
        if (twin == block ||
            (lowest_[twin] == offset && !waits(twin) && interchangeable(space_[twin], space_[block]))) {
            change(refusedAt_[twin], offset);
            if (!raiseWaiting(twin)) {
                return false;
            }
        }
    }
    return updateFloors();
}

bool PartialPlacement::reconsider(BlockIndex block) {
    return raiseWaiting(block) && updateFloors();
}

void PartialPlacement::undoTo(Mark mark) {
    for (; changes_.size() > mark.changes; changes_.pop_back()) {
        *changes_.back().value = changes_.back().before;
    }
    for (; placed_.size() > mark.placed; placed_.pop_back()) {
        account(space_[placed_.back()], -1);
    }
    touched_.reset();
}

std::optional<Lifetime> PartialPlacement::firstOpenPart(Lifetime within) const {
    Moment first = within.first;
    while (first <= within.last && floors_[first] == unboundedHeight) {
        ++first;
    }
    if (first > within.last) {
        return std::nullopt;
    }
    Moment last = first;
    while (crossing_[last] > 0) {
        ++last;
    }
    effort_.spend(last - within.first);
    return Lifetime{first, last};
}

void PartialPlacement::change(Bytes& value, Bytes after) {
    if (value != after) {
        changes_.push_back({&value, std::exchange(value, after)});
    }
}

/// `placements` is 1 for a block that is placed, and -1 for one that is taken back.
void PartialPlacement::account(const Block& block, std::int32_t placements) {
    for (Moment moment = block.lifetime.first; moment <= block.lifetime.last; ++moment) {
        const Bytes saved = block.share.savedDuring.contains(moment) ? block.share.saved : 0_B;
        room_[moment] += (block.share.padded - saved) * placements;
        crossing_[moment] -= moment < block.lifetime.last ? placements : 0;
    }
    effort_.spend(Work{2} * block.lifetime.length());
}

void PartialPlacement::touch(Lifetime lifetime) {
    touched_ = touched_.value_or(lifetime).joinedWith(lifetime);
}

bool PartialPlacement::raise(BlockIndex block, Bytes offset) {
    if (offset <= lowest_[block]) {
        return true;
    }
    const Block& raised = space_[block];
    offset = alignUp(offset, raised.alignment);
    if (raised.pinned || offset > ceiling_ - raised.size) {
        return false;
    }
    change(lowest_[block], offset);
    touch(raised.lifetime);
    return true;
}

bool PartialPlacement::raiseWaiting(BlockIndex block) {
    Bytes lowestSupport = unboundedHeight;
    effort_.spend(space_.forNeighbours(block, [&](BlockIndex other) {
        if (lowest_[other] < refusedAt_[block] + space_.clearanceBetween(block, other)) {
            lowestSupport = std::min(lowestSupport, lowest_[other] + space_.clearanceBetween(other, block));
        }
    }));
    return raise(block, lowestSupport);
}

bool PartialPlacement::updateFloors() {
    const Lifetime touched = std::exchange(touched_, std::nullopt).value_or(Lifetime{0, -1});
    effort_.spend(touched.length());
    for (Moment moment = touched.first; moment <= touched.last; ++moment) {
        if (floors_[moment] != unboundedHeight && lowest_[onFloor_[moment]] != floors_[moment]) {
            updateFloor(moment);
        }
        if (floors_[moment] > room_[moment] && floors_[moment] != unboundedHeight) {
            overfull_ = moment;
            return false;
        }
    }
    return true;
}

void PartialPlacement::updateFloor(Moment moment) {
    Bytes floor = unboundedHeight;
    Work scanned = 0;
    for (const BlockIndex block : space_.aliveAt(moment)) {
        ++scanned;
        if (lowest_[block] < floor) {
            floor = lowest_[block];
            onFloor_[moment] = block;
            if (floor == floors_[moment]) {
                break;
            }
        }
    }
    effort_.spend(scanned);
    change(floors_[moment], floor);
}

}  // namespace arenascope::planners
