#include "core/planning/planners/lifetime_tree.h"

#include <algorithm>
#include <span>

namespace arenascope::planners {

LifetimeTree::LifetimeTree(const Timeline& timeline) {
    nodes_.reserve(timeline.claims.size());
    for (const ItemIndex index : timeline.claims) {
        nodes_.push_back({index, timeline.lives[index], {}, {}});
    }
    build(whole());
}

void LifetimeTree::build(Subtree tree) {
    if (tree.empty()) {
        return;
    }
    const std::span<Node> nodes(nodes_.begin() + tree.first, nodes_.begin() + tree.past);
    Lifetime hull = nodes.front().life;
    Lifetime core = hull;
    for (const Node& node : nodes) {
        hull = hull.joinedWith(node.life);
        core = {std::max(core.first, node.life.first), std::min(core.last, node.life.last)};
    }
    const auto widerAxis =
        core.first - hull.first > hull.last - core.last ? &Lifetime::first : &Lifetime::last;
    std::ranges::nth_element(nodes, nodes.begin() + (tree.root() - tree.first), {},
                             [&](const Node& node) { return node.life.*widerAxis; });
    nodes_[tree.root()].hull = hull;
    nodes_[tree.root()].core = core;
    build(tree.left());
    build(tree.right());
}

void LifetimeTree::refill(const std::vector<ItemIndex>& order) {
    IndexedVector<ItemIndex, Rank> ranks(nodes_.size());
    for (Rank rank = 0; rank < std::ssize(order); ++rank) {
        ranks[order[rank]] = rank;
    }
    positionsByRank_.resize(order.size());
    for (std::int32_t position = 0; position < std::ssize(nodes_); ++position) {
        Node& node = nodes_[position];
        node.rank = ranks[node.item];
        positionsByRank_[node.rank] = position;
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

ItemIndex LifetimeTree::takeBestWithin(Lifetime stretch) {
    const Rank rank = find(whole(), stretch, noRank);
    if (rank == noRank) {
        return {};
    }
    remove(whole(), positionsByRank_[rank]);
    return nodes_[positionsByRank_[rank]].item;
}

LifetimeTree::Rank LifetimeTree::find(Subtree tree, Lifetime stretch, Rank toBeat) const {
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
    if (stretch.holds(node.life)) {
        toBeat = std::min(toBeat, node.rank);
    }
    const bool leftFirst = bestOf(tree.left()) < bestOf(tree.right());
    toBeat = find(leftFirst ? tree.left() : tree.right(), stretch, toBeat);
    return find(leftFirst ? tree.right() : tree.left(), stretch, toBeat);
}

void LifetimeTree::remove(Subtree tree, std::int32_t position) {
    if (position == tree.root()) {
        nodes_[position].rank = noRank;
    } else {
        remove(position < tree.root() ? tree.left() : tree.right(), position);
    }
    recount(tree);
}

}  // namespace arenascope::planners
