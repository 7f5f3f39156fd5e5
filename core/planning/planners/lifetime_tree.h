#pragma once

#include <limits>

#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// An item's place in the order of priorities; 0 is the highest.
using Rank = std::int32_t;
constexpr Rank noRank = std::numeric_limits<Rank>::max();

/// Finds the item of highest priority whose life lies within a stretch of time. It is a k-d tree over the
/// points (first, last), whose nodes know the best rank that is left beneath them.
class LifetimeTree {
public:
    explicit LifetimeTree(const Timeline& timeline);

    /// Puts all items back in. `ranks` is in the order of the timeline's claims.
    void refill(const std::vector<Rank>& ranks);

    /// `noRank` if no item is left that lies within `stretch`.
    [[nodiscard]] Rank bestWithin(Lifetime stretch) const { return find(whole(), stretch, noRank); }

    /// `claim` is the item's position among the timeline's claims.
    void remove(std::int32_t claim) { remove(whole(), nodesByClaim_[claim]); }

private:
    struct Node {
        std::int32_t claim = 0;  ///< A position among the timeline's claims.
        Lifetime lifetime;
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
    /// Whether the best rank of the subtree has changed.
    bool remove(Subtree tree, std::int32_t position);

    std::vector<Node> nodes_;
    std::vector<std::int32_t> nodesByClaim_;
};

}  // namespace arenascope::planners
