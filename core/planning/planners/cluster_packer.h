#pragma once

#include "core/planning/planners/clusters.h"
#include "core/planning/planners/dice.h"

namespace arenascope::planners {

/// How a packing came about, by the identities of its clusters. It lets a similar graph start from there.
class PackingHints {
public:
    struct Hint {
        std::uint32_t identity = 0;
        std::int32_t rank = 0;
        bool contrary = false;
    };

    [[nodiscard]] const Hint* find(std::uint32_t identity) const;

    std::vector<Hint> hints;  ///< By rising identity.
};

/// Gives clusters offsets within a head of a given size.
///
/// It places one cluster after another, each as near to the bottom or the top of the head as it can get,
/// which packs a chain of layers perfectly. When a cluster finds no room, it changes something about a
/// cluster that is in the way, and goes on from there.
class Packer {
public:
    explicit Packer(Dice& dice) : dice_(dice) {}

    void take(const Slabs& slabs, const Clusters& clusters, const std::vector<SlabOverlap>& overlaps,
              const PackingHints& hints);

    /// After `take`. Of two clusters, one then lies above the other for as long as both hold bytes.
    void forbidInterleaving();

    /// Gives up after `tries` dead ends, and then leaves the last packing as it was.
    bool pack(std::int64_t head, std::int32_t tries);

    /// The same after a random change to the last packing, which leads a search out of a dead end.
    bool packAnotherWay(std::int64_t head, std::int32_t tries);

    /// Of the last packing.
    [[nodiscard]] const IndexedVector<ClusterIndex, std::int64_t>& offsets() const { return packed_.offsets; }
    [[nodiscard]] PackingHints hints() const;

    /// A measure of the time that it has taken, in placements of a cluster with few neighbours.
    [[nodiscard]] std::int64_t work() const {
        constexpr std::int64_t bansPerPlacement = 6;
        return placements_ + bansSeen_ / bansPerPlacement;
    }

private:
    /// The offset of a cluster, less that of `other`, must not lie strictly between `low` and `high`.
    struct Ban {
        ClusterIndex other;
        std::int64_t low = 0;
        std::int64_t high = 0;
    };

    struct Attempt {
        std::vector<ClusterIndex> order;
        IndexedVector<ClusterIndex, std::int32_t> ranks;
        IndexedVector<ClusterIndex, std::int8_t> contrary;  ///< It goes to the farther end.
        IndexedVector<ClusterIndex, std::int64_t> offsets;
    };

    void findBans(const Slabs& slabs, const std::vector<SlabOverlap>& overlaps);
    static void addBan(std::vector<Ban>& bans, const Ban& ban);
    bool goOn(std::int64_t head, std::int32_t tries);
    bool place(ClusterIndex cluster, std::int64_t head);
    ClusterIndex placedNeighbour(ClusterIndex cluster, std::int32_t rank);
    std::int32_t changeCourse(std::int32_t rank);

    Dice& dice_;
    const Clusters* clusters_ = nullptr;
    IndexedVector<ClusterIndex, std::vector<Ban>> bans_;
    Attempt trying_;
    Attempt packed_;
    std::int64_t placements_ = 0;
    std::int64_t bansSeen_ = 0;

    std::vector<SlabIndex> byStart_;
    std::vector<SlabIndex> alive_;
    std::vector<Ban> bansOfSlab_;
    std::vector<std::pair<std::int64_t, std::int64_t>> banned_;
};

}  // namespace arenascope::planners
