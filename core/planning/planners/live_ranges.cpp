#include "core/planning/planners/live_ranges.h"

#include <algorithm>

namespace arenascope::planners {

void LiveRanges::add(ItemIndex item, Bytes begin, Bytes end) {
    nodes_[item] = {.begin = begin, .end = end, .priority = priorities_()};
    const auto [lower, upper] = split(root_, begin);
    root_ = join(join(lower, recount(item)), upper);
}

void LiveRanges::remove(ItemIndex item) {
    const Bytes begin = nodes_[item].begin;
    const auto [lower, rest] = split(root_, begin);
    root_ = join(lower, split(rest, begin + 1_B).second);
}

Bytes LiveRanges::lowestGap(Bytes from, const Item& item) const {
    Bytes offset = alignUp(from, item.alignment);
    findGap(root_, offset, item);
    return offset;
}

std::pair<ItemIndex, ItemIndex> LiveRanges::split(ItemIndex tree, Bytes address) {
    if (!tree.valid()) {
        return {};
    }
    Node& node = nodes_[tree];
    if (node.begin < address) {
        const auto [lower, upper] = split(node.right, address);
        node.right = lower;
        return {recount(tree), upper};
    }
    const auto [lower, upper] = split(node.left, address);
    node.left = upper;
    return {lower, recount(tree)};
}

ItemIndex LiveRanges::join(ItemIndex lower, ItemIndex upper) {
    if (!lower.valid() || !upper.valid()) {
        return lower.valid() ? lower : upper;
    }
    if (nodes_[lower].priority > nodes_[upper].priority) {
        nodes_[lower].right = join(nodes_[lower].right, upper);
        return recount(lower);
    }
    nodes_[upper].left = join(lower, nodes_[upper].left);
    return recount(upper);
}

ItemIndex LiveRanges::recount(ItemIndex tree) {
    Node& node = nodes_[tree];
    node.lowest = node.begin;
    node.highest = node.end;
    node.widestGap = Bytes(-1);  // Not even an item of no bytes fits.
    if (node.left.valid()) {
        const Node& left = nodes_[node.left];
        node.lowest = left.lowest;
        node.widestGap = std::max(left.widestGap, node.begin - left.highest);
    }
    if (node.right.valid()) {
        const Node& right = nodes_[node.right];
        node.highest = right.highest;
        node.widestGap = std::max({node.widestGap, right.widestGap, right.lowest - node.end});
    }
    return tree;
}

bool LiveRanges::findGap(ItemIndex tree, Bytes& offset, const Item& item) const {
    if (!tree.valid()) {
        return false;
    }
    const Node& node = nodes_[tree];
    const auto fitsBelow = [&](Bytes begin) { return offset + item.size <= begin; };
    const auto pass = [&](Bytes end) { offset = std::max(offset, alignUp(end, item.alignment)); };
    if (fitsBelow(node.lowest)) {
        return true;
    }
    if (node.widestGap < item.size) {
        pass(node.highest);
        return false;
    }
    if (findGap(node.left, offset, item) || fitsBelow(node.begin)) {
        return true;
    }
    pass(node.end);
    return findGap(node.right, offset, item);
}

}  // namespace arenascope::planners
