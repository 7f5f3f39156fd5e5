#pragma once

#include "core/rewrite/tile/graph_costs.h"

namespace arenascope::tiling {

using ClusterIndex = Index<struct ClusterTag>;

/// A piece and all that are tied to it by views. They can only move together.
struct Cluster {
    std::int64_t bytes = 0;  ///< From its lowest byte to its highest.
    std::uint32_t identity = 0;
    Range members;  ///< In Clusters::members.
    /// It holds an input that must survive the run, so it lies above all that is packed.
    bool isKept = false;
};

/// The pieces of a strip graph as the packer sees them. The buffers are reused from one graph to the next.
class Clusters {
public:
    Clusters(const Network& network, bool keepsInputs) : network_(network), keepsInputs_(keepsInputs) {}

    void take(const StripGraph& graph, const std::vector<PieceOverlap>& overlaps);

    struct Place {
        ClusterIndex cluster;
        std::int64_t offset = 0;
    };
    IndexedVector<ClusterIndex, Cluster> list;  ///< Roughly in the order in which they begin.
    IndexedVector<PieceIndex, Place> places;
    std::vector<PieceIndex> members;  ///< By cluster, then by offset.

    /// For each call, the bytes that no packing can avoid. Kept inputs are not among them.
    std::vector<std::int64_t> live;
    std::int64_t peak = 0;
    std::int64_t keptBytes = 0;

private:
    void findPlaces(const StripGraph& graph);
    void addLiveBytes(const StripGraph& graph, const Cluster& cluster);

    const Network& network_;
    bool keepsInputs_;
    IndexedVector<PieceIndex, ClusterIndex> clusterOfRoot_;
    std::vector<std::int32_t> moments_;
};

}  // namespace arenascope::tiling
