#include "core/planning/planners/lifetime_tree.h"

#include <algorithm>
#include <span>

namespace arenascope::planners {

LifetimeTree::LifetimeTree(const Timeline& timeline) {
    nodes_.reserve(timeline.claims.size());
    for (const ItemIndex index : timeline.claims) {
        nodes_.push_back({static_cast<std::int32_t>(nodes_.size()), timeline.lifetimes[index], {}, {}});
    }
    build(whole());
    nodesByClaim_.resize(nodes_.size());
    for (std::int32_t position = 0; position < std::ssize(nodes_); ++position) {
        nodesByClaim_[nodes_[position].claim] = position;
    }
}

void LifetimeTree::build(Subtree tree) {
    if (tree.empty()) {
        return;
    }
    const std::span<Node> nodes(nodes_.begin() + tree.first, nodes_.begin() + tree.past);
    Lifetime hull = nodes.front().lifetime;
    Lifetime core = hull;
    for (const Node& node : nodes) {
        hull = hull.joinedWith(node.lifetime);
        core = {std::max(core.first, node.lifetime.first), std::min(core.last, node.lifetime.last)};
    }
    const auto widerAxis =
        core.first - hull.first > hull.last - core.last ? &Lifetime::first : &Lifetime::last;
    std::ranges::nth_element(nodes, nodes.begin() + (tree.root() - tree.first), {},
                             [&](const Node& node) { return node.lifetime.*widerAxis; });
    nodes_[tree.root()].hull = hull;
    nodes_[tree.root()].core = core;
    build(tree.left());
    build(tree.right());
}

void LifetimeTree::refill(const std::vector<Rank>& ranks) {
    for (Node& node : nodes_) {
        node.rank = ranks[node.claim];
    }
    recountAll(whole());
}

void LifetimeTree::recount(Subtree tree) {
    Node& node = nodes_[tree.root()];
    node.best = std::min({node.rank, bestOf(tree.left()), bestOf(tree.right())});
}

void LifetimeTree::recountAll(Subtree tree) {
    if (!tree.empty()) {
        recountAll(tree.left());
        recountAll(tree.right());
        recount(tree);
    }
}

Rank LifetimeTree::find(Subtree tree, Lifetime stretch, Rank toBeat) const {
    if (bestOf(tree) >= toBeat) {
        return toBeat;
    }
    const Node& node = nodes_[tree.root()];
    if (!stretch.holds(node.core)) {
        return toBeat;
    }
    if (stretch.holds(node.hull)) {
        return node.best;
    }
    if (stretch.holds(node.lifetime)) {
        toBeat = std::min(toBeat, node.rank);
    }
    const bool leftFirst = bestOf(tree.left()) < bestOf(tree.right());
    toBeat = find(leftFirst ? tree.left() : tree.right(), stretch, toBeat);
    return find(leftFirst ? tree.right() : tree.left(), stretch, toBeat);
}

bool LifetimeTree::remove(Subtree tree, std::int32_t position) {
    if (position == tree.root()) {
        nodes_[position].rank = noRank;
    } else if (!remove(position < tree.root() ? tree.left() : tree.right(), position)) {
        return false;
    }
    const Rank before = bestOf(tree);
    recount(tree);
    return bestOf(tree) != before;
}

}  // namespace arenascope::planners
