#pragma once
#include <vector>

#include "core/base/index.h"
#include "core/base/range.h"

namespace arenascope::planners {

// Whatever shares bytes is packed in these terms. Below, a buffer is cut into two strips that die one after
// the other, and an output grows into the second:
//
//     bytes ^  +-------+---------------+          `whole` and its strips are slabs. The strips are tied to
//     it,
//           |  |       | strip 2       |          so the three are a cluster, which moves as one. After
//           `whole` |  | whole +-------+--+----+----+     has died, the cluster needs fewer bytes, and
//           `output` may lie |  |       |strip 1|  | output  |     where strip 1 was. With an overlap it may
//           also reach into |  +-------+-------+  +---------+     strip 2.
//           +----------------------------------> time
//
// The tiling search packs tens of thousands of graphs, so these types count bytes in plain integers.

using SlabIndex = Index<struct SlabTag>;
using ClusterIndex = Index<struct ClusterTag>;

/// Bytes that are needed from one moment to another, both included. Never, if `last` is before `first`.
struct Slab {
    std::int64_t bytes = 0;
    std::int32_t first = 0;
    std::int32_t last = 0;
    std::uint32_t identity = 0;  ///< The same in similar problems.
    /// With a valid `host`, it lies `inHost` bytes after that slab's start.
    SlabIndex host;
    std::int64_t inHost = 0;
    bool isKept = false;      ///< It must survive the run, so its cluster lies above all that is packed.
    bool isLeftOver = false;  ///< Nothing reads it, and making it changes no byte.
};
/// Roughly in the order in which they begin.
using Slabs = IndexedVector<SlabIndex, Slab>;

/// An output may share bytes with an input that dies as it begins, if it starts `distance` or more below it.
struct SlabOverlap {
    SlabIndex output;
    SlabIndex input;
    std::int64_t distance = 0;
};

/// A slab and all that are tied to it. They can only move together.
struct Cluster {
    std::int64_t bytes = 0;  ///< From its lowest byte to its highest.
    std::uint32_t identity = 0;
    Range members;  ///< In Clusters::members.
    bool isKept = false;
    std::int64_t alignment = 1;  ///< Beyond what the sizes and distances give anyway.
    std::int64_t pinned = -1;    ///< Its offset, if that is fixed.
};

/// The slabs as the packer sees them. The vectors are reused from one problem to the next.
class Clusters {
public:
    void take(const Slabs& slabs, std::size_t moments, const std::vector<SlabOverlap>& overlaps);

    struct Place {
        ClusterIndex cluster;
        std::int64_t offset = 0;
    };
    IndexedVector<ClusterIndex, Cluster> list;  ///< Roughly in the order in which they begin.
    IndexedVector<SlabIndex, Place> places;
    std::vector<SlabIndex> members;  ///< By cluster, then by offset.

    /// For each moment, the bytes that no packing can avoid. Kept slabs are not among them.
    std::vector<std::int64_t> live;
    std::int64_t peak = 0;
    std::int64_t keptBytes = 0;

private:
    void findPlaces(const Slabs& slabs);
    void addLiveBytes(const Slabs& slabs, const Cluster& cluster);

    IndexedVector<SlabIndex, ClusterIndex> clusterOfRoot_;
    std::vector<std::int32_t> moments_;
};

}  // namespace arenascope::planners
