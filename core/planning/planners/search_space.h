#pragma once

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/load.h"

namespace arenascope::planners {

using BlockIndex = Index<struct BlockTag>;

/// An item that takes bytes, with all that the exact search asks about it.
struct Block {
    ItemIndex item;
    Lifetime lifetime;
    Bytes size;
    Bytes alignment;
    std::optional<Bytes> pinned;
    Load::Share share;
    Bytes leastClearance;  ///< No block above it starts closer than this to its start.
    bool plain = false;    ///< It is not pinned, and takes part in no overlap.
    bool slides = false;   ///< It is plain, and every other block can move up by its size.
};

/// A problem laid out for the exact search. Blocks are sorted by their first moment, so those that start in a
/// stretch of time are a range of indexes.
class SearchSpace {
public:
    SearchSpace(const Problem& problem, const Timeline& timeline, const Load& load);

    /// The sum of the lengths of all lifetimes. A search space takes memory and time in proportion to it.
    static std::int64_t sizeFor(const Timeline& timeline);

    [[nodiscard]] const Load& load() const { return load_; }
    [[nodiscard]] Moment moments() const { return static_cast<Moment>(alive_.size()); }
    [[nodiscard]] const Block& operator[](BlockIndex block) const { return blocks_[block]; }
    [[nodiscard]] std::size_t size() const { return blocks_.size(); }
    [[nodiscard]] IndexRange<BlockIndex> blocks() const { return blocks_.indexes(); }

    /// The items of no bytes, which get no block.
    [[nodiscard]] const std::vector<ItemIndex>& emptyItems() const { return emptyItems_; }

    /// Sorted by rising length. Short lifetimes are placed last, so a scan for an unplaced block ends early.
    [[nodiscard]] const std::vector<BlockIndex>& aliveAt(Moment moment) const { return alive_[moment]; }

    [[nodiscard]] IndexRange<BlockIndex> startingIn(Lifetime stretch) const {
        return {firstFrom_[stretch.first], firstFrom_[stretch.last + 1]};
    }

    /// How far above the start of `lower` the block `upper` may start.
    [[nodiscard]] Bytes clearanceBetween(BlockIndex lower, BlockIndex upper) const {
        const Block& block = blocks_[lower];
        return block.plain ? block.size : clearance(problem_, block.item, blocks_[upper].item);
    }

    /// Visits the blocks that `block` conflicts with, and returns their number.
    template <typename Visit>
    std::int64_t forNeighbours(BlockIndex block, const Visit& visit) const {
        const Lifetime lifetime = blocks_[block].lifetime;
        for (const BlockIndex other : alive_[lifetime.first]) {
            if (other != block) {
                visit(other);
            }
        }
        const IndexRange<BlockIndex> later = startingIn({lifetime.first + 1, lifetime.last});
        for (const BlockIndex other : later) {
            visit(other);
        }
        return std::ssize(alive_[lifetime.first]) - 1 + later.past.value - later.first.value;
    }

private:
    void addBlocks(const Timeline& timeline);

    const Problem& problem_;
    const Load& load_;
    IndexedVector<BlockIndex, Block> blocks_;
    std::vector<ItemIndex> emptyItems_;
    std::vector<std::vector<BlockIndex>> alive_;
    std::vector<BlockIndex> firstFrom_;
};

}  // namespace arenascope::planners
