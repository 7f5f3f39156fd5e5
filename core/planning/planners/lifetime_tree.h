#pragma once

#include <limits>

#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// Finds the item of highest priority whose life lies within a stretch of time. It is a k-d tree over the
/// points (first, last), whose nodes know the best rank that is left beneath them.
class LifetimeTree {
public:
    explicit LifetimeTree(const Timeline& timeline);

    /// Puts all items back in; `order` has the highest priority first.
    void refill(const std::vector<ItemIndex>& order);

    /// Takes the item out. Invalid if none is left that lies within `stretch`.
    ItemIndex takeBestWithin(Lifetime stretch);

private:
    using Rank = std::int32_t;
    static constexpr Rank noRank = std::numeric_limits<Rank>::max();

    struct Node {
        ItemIndex item;
        Lifetime life;
        Lifetime hull;  ///< Holds every life beneath.
        Lifetime core;  ///< From the latest start beneath to the earliest end; may be reversed.
        Rank rank = noRank;
        Rank best = noRank;
    };

    /// The nodes from `first` up to `past`, with the root in the middle.
    struct Subtree {
        std::int32_t first = 0;
        std::int32_t past = 0;

        [[nodiscard]] bool empty() const { return first == past; }
        [[nodiscard]] std::int32_t root() const { return (first + past) / 2; }
        [[nodiscard]] Subtree left() const { return {first, root()}; }
        [[nodiscard]] Subtree right() const { return {root() + 1, past}; }
    };

    [[nodiscard]] Subtree whole() const { return {0, static_cast<std::int32_t>(nodes_.size())}; }
    [[nodiscard]] Rank bestOf(Subtree tree) const { return tree.empty() ? noRank : nodes_[tree.root()].best; }
    void build(Subtree tree);
    void recount(Subtree tree);
    void recountAll(Subtree tree);
    [[nodiscard]] Rank find(Subtree tree, Lifetime stretch, Rank toBeat) const;
    void remove(Subtree tree, std::int32_t position);

    std::vector<Node> nodes_;
    std::vector<std::int32_t> positionsByRank_;
};

}  // namespace arenascope::planners
