#include "core/planning/planners/unplaced_items.h"

namespace arenascope::planners {
namespace {

/// Reading this many entries takes about as long as one search of the tree.
constexpr std::int32_t mostEntriesToRead = 96;

}  // namespace

UnplacedItems::UnplacedItems(const Timeline& timeline)
    : positions_(timeline.lifetimes.size()), tree_(timeline) {
    entries_.reserve(timeline.claims.size());
    for (const ItemIndex index : timeline.claims) {
        const Lifetime lifetime = timeline.lifetimes[index];
        positions_[index] = static_cast<std::int32_t>(entries_.size());
        firstStartingFrom_.resize(lifetime.first + 1, positions_[index]);
        entries_.push_back({lifetime.last});
    }
    firstStartingFrom_.resize(timeline.moments + 1, static_cast<std::int32_t>(entries_.size()));
}

void UnplacedItems::refill(const std::vector<ItemIndex>& order) {
    std::vector<Rank> ranks(entries_.size());
    positionsByRank_.resize(order.size());
    for (Rank rank = 0; rank < std::ssize(order); ++rank) {
        positionsByRank_[rank] = positions_[order[rank]];
        ranks[positionsByRank_[rank]] = rank;
    }
    for (std::size_t position = 0; position < ranks.size(); ++position) {
        entries_[position].rank = ranks[position];
    }
    tree_.refill(ranks);
}

std::optional<std::int32_t> UnplacedItems::takeBestWithin(Lifetime stretch) {
    const std::int32_t first = firstStartingFrom_[stretch.first];
    const std::int32_t past = firstStartingFrom_[stretch.last + 1];
    const Rank rank = past - first <= mostEntriesToRead ? readThrough(first, past, stretch.last)
                                                        : tree_.bestWithin(stretch);
    if (rank == noRank) {
        return std::nullopt;
    }
    const std::int32_t position = positionsByRank_[rank];
    entries_[position].rank = noRank;
    tree_.remove(position);
    return position;
}

Rank UnplacedItems::readThrough(std::int32_t first, std::int32_t past, Moment lastAllowed) const {
    Rank best = noRank;
    for (std::int32_t position = first; position < past; ++position) {
        // `noRank` has all its bits set, so this needs no branch, which the processor could not predict.
        const Rank excluded = noRank * static_cast<Rank>(entries_[position].last > lastAllowed);
        best = std::min(best, entries_[position].rank | excluded);
    }
    return best;
}

}  // namespace arenascope::planners
