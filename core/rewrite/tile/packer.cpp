#include "core/rewrite/tile/packer.h"

#include <numeric>

namespace arenascope::tiling {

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

void Packer::findBans(const StripGraph& graph, const std::vector<PieceOverlap>& overlaps) {
    bans_.resize(std::max(bans_.size(), clusters_->list.size()));
    for (const ClusterIndex cluster : clusters_->list.indexes()) {
        bans_[cluster].clear();
    }
    // Only the scratch, which comes last, is out of order.
    byStart_.resize(graph.pieces.size());
    std::iota(byStart_.begin(), byStart_.end(), PieceIndex(0));
    const auto start = [&](PieceIndex piece) { return graph.pieces[piece].first; };
    std::ranges::inplace_merge(byStart_, std::ranges::is_sorted_until(byStart_, {}, start), {}, start);
    alive_.clear();
    auto overlap = overlaps.begin();
    for (const PieceIndex index : byStart_) {
        const Piece& piece = graph.pieces[index];
        const auto [cluster, offset] = clusters_->places[index];
        const auto own = overlap;
        overlap =
            std::find_if(own, overlaps.end(), [&](const PieceOverlap& next) { return next.output != index; });
        if (clusters_->list[cluster].isKept || piece.isLeftOver) {
            continue;
        }
        std::erase_if(alive_, [&](PieceIndex other) { return graph.pieces[other].last < piece.first; });
        for (const PieceIndex other : alive_) {
            const Clusters::Place& there = clusters_->places[other];
            if (there.cluster == cluster) {
                continue;
            }
            const auto allowed = std::ranges::find(own, overlap, other, &PieceOverlap::input);
            const std::int64_t below =
                allowed != overlap ? std::min(allowed->distance, piece.bytes) : piece.bytes;
            const std::int64_t low = there.offset - offset - below;
            const std::int64_t high = there.offset - offset + graph.pieces[other].bytes;
            addBan(bansOfPiece_, {there.cluster, low, high});
        }
        for (const Ban& ban : bansOfPiece_) {
            addBan(bans_[cluster], ban);
            addBan(bans_[ban.other], {cluster, -ban.high, -ban.low});
        }
        bansSeen_ += std::ssize(alive_) + std::ssize(bansOfPiece_);
        bansOfPiece_.clear();
        alive_.push_back(index);
    }
}

void Packer::take(const StripGraph& graph, const Clusters& clusters,
                  const std::vector<PieceOverlap>& overlaps, const PackingHints& hints) {
    clusters_ = &clusters;
    findBans(graph, overlaps);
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
        packed_.order.push_back(index);
    }
    std::ranges::sort(packed_.order, {},
                      [&](ClusterIndex index) { return std::pair(packed_.ranks[index], index); });
    for (std::int32_t position = 0; const ClusterIndex index : packed_.order) {
        packed_.ranks[index] = position++;
    }
}

bool Packer::place(ClusterIndex cluster, std::int64_t head) {
    ++placements_;
    bansSeen_ += std::ssize(bans_[cluster]);
    banned_.clear();
    for (const auto& [other, low, high] : bans_[cluster]) {
        if (trying_.ranks[other] < trying_.ranks[cluster]) {
            banned_.emplace_back(trying_.offsets[other] + low, trying_.offsets[other] + high);
        }
    }
    const auto slide = [&](std::int64_t offset, bool upwards) {
        for (bool moved = true; std::exchange(moved, false);) {
            for (const auto& [low, high] : banned_) {
                if (low < offset && offset < high) {
                    offset = upwards ? high : low;
                    moved = true;
                }
            }
        }
        return offset;
    };
    const std::int64_t top = head - clusters_->list[cluster].bytes;
    const std::int64_t lowest = slide(0, true);
    if (lowest > top) {
        return clusters_->list[cluster].isKept;
    }
    const std::int64_t highest = slide(top, false);
    trying_.offsets[cluster] =
        (lowest <= top - highest) != (trying_.contrary[cluster] != 0) ? lowest : highest;
    return true;
}

/// One of the clusters placed before `rank` that is alive together with `cluster`; invalid if there is none.
ClusterIndex Packer::placedNeighbour(ClusterIndex cluster, std::int32_t rank) {
    ClusterIndex chosen;
    for (std::int32_t seen = 0; const Ban& ban : bans_[cluster]) {
        if (trying_.ranks[ban.other] < rank && dice_.oneIn(++seen)) {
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

}  // namespace arenascope::tiling
