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
    if (!blocks_.empty()) {
        collect({1, 0, blocks_.size()}, region, grain, found);
    }
    return found;
}

void BlockTree::collect(const Node& node, const Region& region, QSizeF grain,
                        std::vector<const DrawnBlock*>& found) const {
    const DrawnBlock& group = bounds_[node.number];
    if (!group.region.meets(region)) {
        return;
    }
    if (group.region.time.length() < grain.width() && group.region.address.length() < grain.height()) {
        found.push_back(&group);
    } else if (node.isLeaf()) {
        for (const DrawnBlock& block : std::span(blocks_).subspan(node.first, node.past - node.first)) {
            if (block.region.meets(region)) {
                found.push_back(&block);
            }
        }
    } else {
        collect(node.lower(), region, grain, found);
        collect(node.upper(), region, grain, found);
    }
}

}  // namespace arenascope
