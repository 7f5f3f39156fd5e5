#pragma once

#include <functional>
#include <span>

#include "app/widgets/plot_scale.h"
#include "core/planning/buffer.h"

namespace arenascope {

/// A buffer's rectangle on the timeline.
struct DrawnBlock {
    Region region;
    BufferId buffer;
    Role role = Role::Activation;
    /// In a tiled model, which of the original layers it is a part of, counted from 0; otherwise negative.
    std::int16_t tiledLayer = -1;

    /// An alias is drawn after, and so over, the buffer whose bytes it takes.
    [[nodiscard]] std::pair<double, BufferId> drawingOrder() const { return {region.time.begin, buffer}; }
};

/// Finds the blocks in a region without looking at the others: a tree of bounding boxes, each split in half
/// along its longer side.
class BlockTree {
public:
    BlockTree() = default;
    explicit BlockTree(std::vector<DrawnBlock> blocks);

    /// The blocks that meet `region`. A group that fits into `grain` (steps by bytes) comes as one block,
    /// which has the group's bounds and the buffer of one member.
    [[nodiscard]] std::vector<const DrawnBlock*> find(const Region& region, QSizeF grain = {0, 0}) const;

    /// Gets some of the blocks, and says whether it wants more.
    using Visitor = std::function<bool(std::span<const DrawnBlock>)>;

    /// The same blocks as `find` gives, without a list of them. False if the visitor has ended it.
    bool visit(const Region& region, QSizeF grain, const Visitor& visitor) const;

private:
    /// Node N has the children 2N and 2N + 1, which share its blocks half and half.
    struct Node {
        std::size_t number;
        std::size_t first;
        std::size_t past;

        [[nodiscard]] bool isLeaf() const { return past - first <= 8; }
        [[nodiscard]] Node lower() const { return {2 * number, first, (first + past) / 2}; }
        [[nodiscard]] Node upper() const { return {2 * number + 1, (first + past) / 2, past}; }
    };

    void build(const Node& node);
    [[nodiscard]] bool visitNode(const Node& node, const Region& region, QSizeF grain,
                                 const Visitor& visitor) const;

    std::vector<DrawnBlock> blocks_;
    std::vector<DrawnBlock> bounds_;  ///< By node number.
};

}  // namespace arenascope
