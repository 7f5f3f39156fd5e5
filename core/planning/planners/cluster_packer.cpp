#include "core/planning/planners/cluster_packer.h"

#include <numeric>

namespace arenascope::planners {

const PackingHints::Hint* PackingHints::find(std::uint32_t identity) const {
    const auto found = std::ranges::lower_bound(hints, identity, {}, &Hint::identity);
    return found != hints.end() && found->identity == identity ? &*found : nullptr;
}

/// The members of a cluster ban much the same offsets, and their bans come one after another. Merging with
/// the latest few catches nearly all of that.
void Packer::addBan(std::vector<Ban>& bans, const Ban& ban) {
    constexpr std::size_t mostCompared = 8;
    for (Ban& old : std::span(bans).last(std::min(bans.size(), mostCompared))) {
        if (old.other == ban.other && old.low < ban.high && ban.low < old.high) {
            old = {ban.other, std::min(old.low, ban.low), std::max(old.high, ban.high)};
            return;
        }
    }
    bans.push_back(ban);
}

void Packer::findBans(const Slabs& slabs, const std::vector<SlabOverlap>& overlaps) {
    bans_.resize(std::max(bans_.size(), clusters_->list.size()));
    for (const ClusterIndex cluster : clusters_->list.indexes()) {
        bans_[cluster].clear();
    }
    // They come in at most two runs that are in order.
    byStart_.resize(slabs.size());
    std::iota(byStart_.begin(), byStart_.end(), SlabIndex(0));
    const auto start = [&](SlabIndex slab) { return slabs[slab].first; };
    std::ranges::inplace_merge(byStart_, std::ranges::is_sorted_until(byStart_, {}, start), {}, start);
    alive_.clear();
    auto overlap = overlaps.begin();
    for (const SlabIndex index : byStart_) {
        const Slab& slab = slabs[index];
        const auto [cluster, offset] = clusters_->places[index];
        const auto own = overlap;
        overlap =
            std::find_if(own, overlaps.end(), [&](const SlabOverlap& next) { return next.output != index; });
        if (clusters_->list[cluster].isKept || slab.isLeftOver || slab.last < slab.first) {
            continue;
        }
        std::erase_if(alive_, [&](SlabIndex other) { return slabs[other].last < slab.first; });
        for (const SlabIndex other : alive_) {
            const Clusters::Place& there = clusters_->places[other];
            if (there.cluster == cluster) {
                continue;
            }
            const auto allowed = std::ranges::find(own, overlap, other, &SlabOverlap::input);
            const std::int64_t below =
                allowed != overlap ? std::min(allowed->distance, slab.bytes) : slab.bytes;
            const std::int64_t low = there.offset - offset - below;
            const std::int64_t high = there.offset - offset + slabs[other].bytes;
            addBan(bansOfSlab_, {there.cluster, low, high});
        }
        for (const Ban& ban : bansOfSlab_) {
            addBan(bans_[cluster], ban);
            addBan(bans_[ban.other], {cluster, -ban.high, -ban.low});
        }
        bansSeen_ += std::ssize(alive_) + std::ssize(bansOfSlab_);
        bansOfSlab_.clear();
        alive_.push_back(index);
    }
}

void Packer::take(const Slabs& slabs, const Clusters& clusters, const std::vector<SlabOverlap>& overlaps,
                  const PackingHints& hints) {
    clusters_ = &clusters;
    findBans(slabs, overlaps);
    packed_.order.clear();
    packed_.ranks.assign(clusters.list.size(), 0);
    packed_.contrary.assign(clusters.list.size(), 0);
    packed_.offsets.assign(clusters.list.size(), 0);
    // A new cluster follows the one that begins before it.
    std::int32_t rank = 0;
    for (const ClusterIndex index : clusters.list.indexes()) {
        if (const PackingHints::Hint* hint = hints.find(clusters.list[index].identity)) {
            rank = hint->rank;
            packed_.contrary[index] = hint->contrary ? 1 : 0;
        }
        packed_.ranks[index] = rank;
        packed_.offsets[index] = std::max<std::int64_t>(clusters.list[index].pinned, 0);
        packed_.order.push_back(index);
    }
    std::ranges::sort(packed_.order, {},
                      [&](ClusterIndex index) { return std::pair(packed_.ranks[index], index); });
    for (std::int32_t position = 0; const ClusterIndex index : packed_.order) {
        packed_.ranks[index] = position++;
    }
}

void Packer::forbidInterleaving() {
    for (const ClusterIndex cluster : clusters_->list.indexes()) {
        std::vector<Ban> all = std::exchange(bans_[cluster], {});
        std::ranges::sort(all, {}, &Ban::other);
        for (std::vector<Ban>& merged = bans_[cluster]; const Ban& ban : all) {
            Ban& hull =
                merged.empty() || merged.back().other != ban.other ? merged.emplace_back(ban) : merged.back();
            hull = {ban.other, std::min(hull.low, ban.low), std::max(hull.high, ban.high)};
        }
    }
}

bool Packer::place(ClusterIndex cluster, std::int64_t head) {
    const Cluster& own = clusters_->list[cluster];
    if (own.pinned >= 0) {
        return true;
    }
    ++placements_;
    bansSeen_ += std::ssize(bans_[cluster]);
    banned_.clear();
    for (const auto& [other, low, high] : bans_[cluster]) {
        if (trying_.ranks[other] < trying_.ranks[cluster] || clusters_->list[other].pinned >= 0) {
            banned_.emplace_back(trying_.offsets[other] + low, trying_.offsets[other] + high);
        }
    }
    // In order, one pass over them does nearly all of a slide. For a few, sorting costs more than it saves.
    constexpr std::size_t mostUnsorted = 24;
    if (banned_.size() > mostUnsorted) {
        std::ranges::sort(banned_);
    }
    const auto down = [&](std::int64_t offset) {
        return own.alignment == 1 ? offset : offset - offset % own.alignment;
    };
    const auto slide = [&](std::int64_t offset, auto begin, auto end, bool upwards) {
        for (bool moved = true; std::exchange(moved, false);) {
            for (auto ban = begin; ban != end; ++ban) {
                if (ban->first < offset && offset < ban->second) {
                    offset = down(upwards ? ban->second + own.alignment - 1 : ban->first);
                    moved = true;
                }
            }
        }
        return offset;
    };
    const std::int64_t top = head - own.bytes;
    const std::int64_t lowest = slide(0, banned_.begin(), banned_.end(), true);
    if (lowest > top) {
        return own.isKept;
    }
    const std::int64_t highest = slide(down(top), banned_.rbegin(), banned_.rend(), false);
    trying_.offsets[cluster] =
        (lowest <= top - highest) != (trying_.contrary[cluster] != 0) ? lowest : highest;
    return true;
}

/// One of the clusters placed before `rank` that is alive together with `cluster`; invalid if there is none.
ClusterIndex Packer::placedNeighbour(ClusterIndex cluster, std::int32_t rank) {
    ClusterIndex chosen;
    for (std::int32_t seen = 0; const Ban& ban : bans_[cluster]) {
        if (trying_.ranks[ban.other] < rank && clusters_->list[ban.other].pinned < 0 && dice_.oneIn(++seen)) {
            chosen = ban.other;
        }
    }
    return chosen;
}

/// The cluster of that rank has no room. Gives the rank from which to place anew, or -1 if nothing can help.
std::int32_t Packer::changeCourse(std::int32_t rank) {
    ClusterIndex culprit = placedNeighbour(trying_.order[rank], rank);
    if (!culprit.valid()) {
        return -1;
    }
    const bool flips = dice_.oneIn(2);
    if (flips) {
        // The cause may lie with whatever pushed the neighbour to its place.
        while (dice_.oneIn(3)) {
            const ClusterIndex further = placedNeighbour(culprit, trying_.ranks[culprit]);
            culprit = further.valid() ? further : culprit;
        }
        trying_.contrary[culprit] ^= 1;
        return trying_.ranks[culprit];
    }
    const std::int32_t from = trying_.ranks[culprit];
    const auto first = trying_.order.begin() + from;
    const auto last = trying_.order.begin() + rank;
    // Either the cluster goes before its neighbour, or the neighbour after the cluster.
    std::rotate(first, dice_.oneIn(2) ? last : first + 1, last + 1);
    for (std::int32_t position = from; position <= rank; ++position) {
        trying_.ranks[trying_.order[position]] = position;
    }
    return from;
}

bool Packer::pack(std::int64_t head, std::int32_t tries) {
    trying_ = packed_;
    return goOn(head, tries);
}

bool Packer::packAnotherWay(std::int64_t head, std::int32_t tries) {
    trying_ = packed_;
    changeCourse(dice_.below(std::ssize(trying_.order)));
    return goOn(head, tries);
}

bool Packer::goOn(std::int64_t head, std::int32_t tries) {
    for (std::int32_t rank = 0; rank < std::ssize(trying_.order);) {
        if (place(trying_.order[rank], head)) {
            ++rank;
        } else if (rank = tries-- > 0 ? changeCourse(rank) : -1; rank < 0) {
            return false;
        }
    }
    std::swap(packed_, trying_);
    return true;
}

PackingHints Packer::hints() const {
    PackingHints result;
    result.hints.reserve(packed_.order.size());
    for (const ClusterIndex index : packed_.order) {
        result.hints.push_back(
            {clusters_->list[index].identity, packed_.ranks[index], packed_.contrary[index] != 0});
    }
    std::ranges::sort(result.hints, {}, [](const auto& hint) { return std::pair(hint.identity, hint.rank); });
    return result;
}

}  // namespace arenascope::planners
