#include "core/planning/planners/shared_placement.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/planning/planners/cluster_packer.h"
#include "core/planning/planners/effort.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/optimal.h"

namespace arenascope::planners {

namespace {

/// With this many, the lists of bans take about 100 MB.
constexpr std::int64_t mostPairsOfSlabs = 2'000'000;
/// Without a time limit the search ends after this work of the packer's, or after that of so many passes.
constexpr Work mostPackerWork = 12'000'000;
constexpr Work mostPackerPasses = 50'000;

/// A slab for each item, in their order, which stands for its extent. Then one for each stay, tied to that.
struct SlabProblem {
    explicit SlabProblem(const Problem& problem)
        : lives(problem.items.size(), {0, std::ssize(problem.events)}) {
        for (std::int64_t time = 0; const auto& [kind, item] : problem.events) {
            (kind == Event<ItemIndex>::Claim ? lives[item].lower : lives[item].upper) = time++;
        }
        std::vector<std::pair<Stay, ItemIndex>> stays;
        std::vector<std::int64_t> times;
        for (const ItemIndex item : problem.items.indexes()) {
            slabs.add({.bytes = problem.items[item].size.value,
                       .last = -1,
                       .identity = static_cast<std::uint32_t>(item.value)});
            lives[item].past = problem.items[item].size;
            for (const Stay& stay : problem.stays.empty() ? std::vector{lives[item]} : problem.stays[item]) {
                stays.emplace_back(stay, item);
                times.push_back(stay.lower);
            }
        }
        for (const auto& [item, host, distance] : problem.ties) {
            slabs[SlabIndex(item.value)].host = SlabIndex(host.value);
            slabs[SlabIndex(item.value)].inHost = distance.value;
        }
        // A moment is the start of a stay, since two that overlap at all do so at the start of one.
        std::ranges::sort(times);
        std::ranges::stable_sort(stays, {}, [](const auto& entry) { return entry.first.lower; });
        const auto momentAt = [&](std::int64_t time) {
            return static_cast<std::int32_t>(std::ranges::lower_bound(times, time) - times.begin());
        };
        for (std::int64_t position = 0; const auto& [stay, item] : stays) {
            slabs.add({.bytes = (stay.past - stay.first).value,
                       .first = momentAt(stay.lower),
                       .last = momentAt(stay.upper) - 1,
                       .host = SlabIndex(item.value),
                       .inHost = stay.first.value});
            pairs += slabs.back().last - position++;
        }
        clusters.take(slabs, times.size(), {});
        for (const ItemIndex item : problem.items.indexes()) {
            const Item& given = problem.items[item];
            Cluster& cluster = clusters.list[placeOf(item).cluster];
            cluster.alignment = std::max(cluster.alignment, given.alignment.value);
            cluster.pinned = given.pinned ? given.pinned->value - placeOf(item).offset : cluster.pinned;
        }
    }

    [[nodiscard]] Clusters::Place placeOf(ItemIndex item) const {
        return clusters.places[SlabIndex(item.value)];
    }

    IndexedVector<ItemIndex, Stay> lives;  ///< By the positions of their events.
    Slabs slabs;
    Clusters clusters;
    std::int64_t pairs = 0;
};

using ClusterOffsets = IndexedVector<ClusterIndex, std::int64_t>;

/// Each cluster as one item, which lives from its first member's claim to its last one's release.
Problem solidBlocks(const Problem& problem, const SlabProblem& shapes) {
    Problem blocks{.capacity = problem.capacity, .timeLimit = problem.timeLimit};
    if (blocks.timeLimit) {
        *blocks.timeLimit /= 2;
    }
    const auto blockOf = [&](ItemIndex item) { return ItemIndex(shapes.placeOf(item).cluster.value); };
    for (const Cluster& cluster : shapes.clusters.list) {
        blocks.items.add({Bytes(cluster.bytes), Bytes(cluster.alignment),
                          cluster.pinned >= 0 ? std::optional(Bytes(cluster.pinned)) : std::nullopt});
    }
    IndexedVector<ItemIndex, Stay> lives(blocks.items.size(), {.lower = std::ssize(problem.events)});
    for (const ItemIndex item : problem.items.indexes()) {
        Stay& life = lives[blockOf(item)];
        life = {std::min(life.lower, shapes.lives[item].lower),
                std::max(life.upper, shapes.lives[item].upper)};
    }
    for (std::int64_t time = 0; const auto& [kind, item] : problem.events) {
        if (const Stay& life = lives[blockOf(item)]; life.lower == time || life.upper == time) {
            blocks.events.push_back({kind, blockOf(item)});
        }
        ++time;
    }
    // An overlap holds for two items, so no other member of either block may meet the other item.
    const auto standsAlone = [&](ItemIndex item, ItemIndex other) {
        const Range members = shapes.clusters.list[shapes.placeOf(item).cluster].members;
        return problem.items[item].size == blocks.items[blockOf(item)].size &&
               std::ranges::none_of(
                   std::span(shapes.clusters.members).subspan(members.begin, members.count()),
                   [&](SlabIndex slab) {
                       const ItemIndex member(slab.value);
                       return problem.items.has(member) && member != item &&
                              shapes.lives[member].lower < lives[blockOf(other)].upper &&
                              lives[blockOf(other)].lower < shapes.lives[member].upper;
                   });
    };
    for (const ItemIndex item : problem.items.indexes()) {
        for (const auto& [input, distance] : problem.items[item].overlaps) {
            if (blockOf(item) != blockOf(input) && standsAlone(item, input) && standsAlone(input, item)) {
                blocks.items[blockOf(item)].overlaps.push_back({blockOf(input), distance});
            }
        }
    }
    return blocks;
}

std::int64_t topOf(const Clusters& clusters, const ClusterOffsets& offsets) {
    std::int64_t top = 0;
    for (const ClusterIndex cluster : offsets.indexes()) {
        top = std::max(top, offsets[cluster] + clusters.list[cluster].bytes);
    }
    return top;
}

/// Asks the packer for ever lower heights, from the last packing that it found. After a failure it packs
/// the same height in another way and asks for a smaller step, and after the smallest it starts over.
void lowerWithPacker(const SlabProblem& shapes, std::int64_t enough, Effort effort, ClusterOffsets& best) {
    const Clusters& clusters = shapes.clusters;
    std::vector<Cluster> largestFirst = clusters.list;
    std::ranges::stable_sort(largestFirst, std::greater{}, &Cluster::bytes);
    PackingHints hints;
    std::int64_t height = 0;
    for (const Cluster& cluster : largestFirst) {
        hints.hints.push_back({cluster.identity, static_cast<std::int32_t>(hints.hints.size())});
        height = std::max(height, cluster.pinned) + cluster.bytes + cluster.alignment;
    }
    std::ranges::sort(hints.hints, {}, &PackingHints::Hint::identity);
    Dice dice;
    Packer packer(dice);
    packer.take(shapes.slabs, clusters, {}, hints);
    packer.forbidInterleaving();
    if (best.empty()) {
        packer.pack(height, 0);
        best = packer.offsets();
    }
    constexpr std::int32_t tries = 50;
    effort = effort.partOfAtMost(std::min(mostPackerWork, mostPackerPasses * std::ssize(clusters.list)));
    for (std::int64_t step = 0; (height = topOf(clusters, best)) > enough && effort.allows(1);) {
        step = step > 1 ? std::min(step / 2, height - enough) : height - enough;
        const Work before = packer.work();
        if (packer.pack(height - step, tries)) {
            best = packer.offsets();
            step *= 2;
        } else if (packer.packAnotherWay(height, tries)) {
            best = packer.offsets();
        }
        effort.spend(packer.work() - before + 1);
    }
}

}  // namespace

bool pinsAnItemWithGaps(const Problem& problem) {
    for (const ItemIndex index : problem.stays.indexes()) {
        const Item& item = problem.items[index];
        if (item.pinned && item.size > 0_B &&
            (problem.stays[index].empty() || !problem.stays[index].front().whole)) {
            return true;
        }
    }
    return false;
}

Bytes lowerBoundWithGaps(const Problem& problem) {
    std::vector<std::pair<std::int64_t, Bytes>> changes;
    Bytes bound;
    for (const ItemIndex index : problem.items.indexes()) {
        const Item& item = problem.items[index];
        bound = std::max(bound, item.size == 0_B ? 0_B : item.pinned.value_or(0_B) + item.size);
        for (const Stay& stay : problem.stays[index]) {
            changes.emplace_back(stay.lower, stay.past - stay.first);
            changes.emplace_back(stay.upper, stay.first - stay.past);
        }
    }
    std::ranges::sort(changes);
    Bytes held;
    for (const auto& [time, change] : changes) {
        held += change;
        bound = std::max(bound, held);
    }
    return bound;
}

Placement placeSharing(const Problem& problem, const std::stop_token& stop) {
    const Effort effort(mostPackerWork, problem.timeLimit, stop);
    const SlabProblem shapes(problem);
    const bool hasGaps = !problem.stays.empty();
    Placement placement{.provedBound = hasGaps ? lowerBoundWithGaps(problem) : 0_B};
    ClusterOffsets offsets;
    if (std::ranges::all_of(shapes.clusters.list,
                            [](const Cluster& cluster) { return cluster.pinned >= 0; })) {
        std::ranges::transform(shapes.clusters.list, std::back_inserter(offsets), &Cluster::pinned);
    } else {
        if (!pinsAnItemWithGaps(problem)) {
            std::ranges::transform(placeOptimal(solidBlocks(problem, shapes), {}, stop).offsets,
                                   std::back_inserter(offsets), &Bytes::value);
        }
        require(
            !offsets.empty() || shapes.pairs <= mostPairsOfSlabs,
            "buffers with gaps are pinned, and more than the limit of {} pairs of buffers are alive together",
            groupedDigits(mostPairsOfSlabs));
        const bool isSolid = !hasGaps && std::ranges::all_of(problem.ties, [&](const Tie& tie) {
            return tie.distance == 0_B && problem.items[tie.item].size == problem.items[tie.host].size;
        });
        if (!isSolid && shapes.pairs <= mostPairsOfSlabs) {
            const Bytes enough = std::max(
                {placement.provedBound, Bytes(shapes.clusters.peak), problem.capacity.value_or(0_B)});
            lowerWithPacker(shapes, enough.value, effort, offsets);
        }
    }
    for (const ItemIndex item : problem.items.indexes()) {
        placement.offsets.add(Bytes(offsets[shapes.placeOf(item).cluster] + shapes.placeOf(item).offset));
    }
    return placement;
}

}  // namespace arenascope::planners
