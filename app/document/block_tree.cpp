#include "app/document/block_tree.h"

namespace arenascope {

BlockTree::BlockTree(std::vector<DrawnBlock> blocks) : blocks_(std::move(blocks)) {
    if (!blocks_.empty()) {
        build({1, 0, blocks_.size()});
    }
}

void BlockTree::build(const Node& node) {
    const std::span members(blocks_.data() + node.first, node.past - node.first);
    DrawnBlock group = members.front();
    for (const DrawnBlock& member : members) {
        group.region = {group.region.time.united(member.region.time),
                        group.region.address.united(member.region.address)};
    }
    bounds_.resize(std::max(bounds_.size(), node.number + 1));
    bounds_[node.number] = group;
    if (node.isLeaf()) {
        return;
    }
    const Region& whole = bounds_[1].region;
    const bool wide = group.region.time.length() * whole.address.length() >=
                      group.region.address.length() * whole.time.length();
    const auto axis = wide ? &Region::time : &Region::address;
    std::nth_element(members.begin(), members.begin() + std::ssize(members) / 2, members.end(),
                     [axis](const DrawnBlock& left, const DrawnBlock& right) {
                         return (left.region.*axis).middle() < (right.region.*axis).middle();
                     });
    build(node.lower());
    build(node.upper());
}

std::vector<const DrawnBlock*> BlockTree::find(const Region& region, QSizeF grain) const {
    std::vector<const DrawnBlock*> found;
    visit(region, grain, [&](std::span<const DrawnBlock> blocks) {
        for (const DrawnBlock& block : blocks) {
            found.push_back(&block);
        }
        return true;
    });
    return found;
}

bool BlockTree::visit(const Region& region, QSizeF grain, const Visitor& visitor) const {
    return blocks_.empty() || visitNode({1, 0, blocks_.size()}, region, grain, visitor);
}

bool BlockTree::visitNode(const Node& node, const Region& region, QSizeF grain,
                          const Visitor& visitor) const {
    const DrawnBlock& group = bounds_[node.number];
    if (!group.region.meets(region)) {
        return true;
    }
    if (group.region.time.length() < grain.width() && group.region.address.length() < grain.height()) {
        return visitor({&group, 1});
    }
    if (!node.isLeaf()) {
        return visitNode(node.lower(), region, grain, visitor) &&
               visitNode(node.upper(), region, grain, visitor);
    }
    const auto members = std::span(blocks_).subspan(node.first, node.past - node.first);
    const auto strictlyCovers = [](Interval outer, Interval inner) {
        return outer.begin < inner.begin && inner.end < outer.end;
    };
    if (strictlyCovers(region.time, group.region.time) &&
        strictlyCovers(region.address, group.region.address)) {
        return visitor(members);
    }
    return std::ranges::all_of(members, [&](const DrawnBlock& block) {
        return !block.region.meets(region) || visitor({&block, 1});
    });
}

}  // namespace arenascope
