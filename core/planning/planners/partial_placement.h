#pragma once

#include <utility>

#include "core/planning/planners/effort.h"
#include "core/planning/planners/search_space.h"

namespace arenascope::planners {

/// Blocks placed from the bottom up under a ceiling, and what follows from that for the others.
///
/// Each unplaced block has a lowest offset that is still open to it. The floor of a moment is the least such
/// offset among the blocks alive then. It is a dead end if a block would reach above the ceiling, or if the
/// unplaced blocks of a moment no longer fit between its floor and the ceiling. A function that finds a dead
/// end returns false, and the caller must then call `undoTo`.
class PartialPlacement {
public:
    struct Mark {
        std::size_t changes = 0;
        std::size_t placed = 0;
    };

    /// `ceiling` is at least the load's lower bound.
    PartialPlacement(const SearchSpace& space, Bytes ceiling, Effort& effort);

    /// Puts the block at its lowest offset, beneath all its unplaced neighbours.
    [[nodiscard]] bool place(BlockIndex block);

    /// Records that placing the block led to a dead end, so it waits until a neighbour is placed. That
    /// neighbour must take some of the room where the block was tried; otherwise the block could drop back
    /// into it.
    [[nodiscard]] bool postpone(BlockIndex block);

    /// Works out again how low a waiting block can lie, since its neighbours may have risen.
    [[nodiscard]] bool reconsider(BlockIndex block);

    [[nodiscard]] Mark mark() const { return {changes_.size(), placed_.size()}; }
    void undoTo(Mark mark);

    /// Unbounded for a block that is placed.
    [[nodiscard]] Bytes lowest(BlockIndex block) const { return lowest_[block]; }
    [[nodiscard]] bool isPlaced(BlockIndex block) const { return lowest_[block] == unboundedHeight; }
    [[nodiscard]] bool waits(BlockIndex block) const { return refusedAt_[block] != unboundedHeight; }
    [[nodiscard]] const std::vector<BlockIndex>& placed() const { return placed_; }

    /// Unbounded for a moment whose blocks are all placed.
    [[nodiscard]] Bytes floor(Moment moment) const { return floors_[moment]; }

    /// The part of the ceiling that may still be wasted at this moment.
    [[nodiscard]] double slack(Moment moment) const {
        return partOf(room_[moment] - floors_[moment], ceiling_);
    }

    /// The first stretch of `within` that is connected by the lifetimes of unplaced blocks. Nothing if all
    /// are placed.
    [[nodiscard]] std::optional<Lifetime> firstOpenPart(Lifetime within) const;

    /// The moment that ran out of room, if that was why a function failed. The call clears it.
    std::optional<Moment> takeOverfullMoment() { return std::exchange(overfull_, std::nullopt); }

private:
    struct Change {
        Bytes* value;
        Bytes before;
    };

    void change(Bytes& value, Bytes after);
    void account(const Block& block, std::int32_t placements);
    void touch(Lifetime lifetime);
    bool raise(BlockIndex block, Bytes offset);
    bool raiseWaiting(BlockIndex block);
    bool updateFloors();
    void updateFloor(Moment moment);

    const SearchSpace& space_;
    Bytes ceiling_;
    Effort& effort_;
    IndexedVector<BlockIndex, Bytes> lowest_;
    IndexedVector<BlockIndex, Bytes> refusedAt_;
    std::vector<Bytes> floors_;
    std::vector<Bytes> room_;  ///< The highest floor on which a moment's unplaced blocks still fit.
    std::vector<std::int32_t> crossing_;  ///< How many unplaced blocks live on into the next moment.
    /// A block that lay on the floor when last seen, which saves most scans.
    std::vector<BlockIndex> onFloor_;
    std::vector<BlockIndex> placed_;
    std::vector<Change> changes_;
    std::optional<Lifetime> touched_;  ///< Where floors may be out of date.
    std::optional<Moment> overfull_;
};

}  // namespace arenascope::planners
