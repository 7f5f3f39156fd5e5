#include "core/rewrite/tile/clusters.h"

#include <numeric>

namespace arenascope::tiling {

void Clusters::findPlaces(const StripGraph& graph) {
    list.clear();
    places.clear();
    clusterOfRoot_.assign(graph.pieces.size(), {});
    for (const PieceIndex index : graph.pieces.indexes()) {
        const Piece& piece = graph.pieces[index];
        PieceIndex root = index;
        std::int64_t offset = 0;
        for (; graph.pieces[root].host.valid(); root = graph.pieces[root].host) {
            offset += graph.pieces[root].inHost;
        }
        ClusterIndex& cluster = clusterOfRoot_[root];
        if (!cluster.valid()) {
            cluster = list.add({.identity = piece.identity});
        }
        ++list[cluster].members.end;
        list[cluster].isKept |= keepsInputs_ && piece.isOriginal && network_.images[piece.tensor].isInput;
        places.add({cluster, offset});
    }
    std::int32_t next = 0;
    for (Cluster& cluster : list) {
        const std::int32_t begin = std::exchange(next, next + cluster.members.end);
        cluster.members = {begin, begin};
    }
    members.resize(graph.pieces.size());
    for (const PieceIndex index : graph.pieces.indexes()) {
        members[list[places[index].cluster].members.end++] = index;
    }
    for (Cluster& cluster : list) {
        const auto own = std::span(members).subspan(cluster.members.begin, cluster.members.count());
        std::ranges::sort(own, {}, [&](PieceIndex piece) { return std::pair(places[piece].offset, piece); });
        const std::int64_t lowest = places[own.front()].offset;
        for (const PieceIndex piece : own) {
            places[piece].offset -= lowest;
            cluster.bytes = std::max(cluster.bytes, places[piece].offset + graph.pieces[piece].bytes);
        }
    }
}

/// Adds the changes from one call to the next. Bytes that several members share count once.
void Clusters::addLiveBytes(const StripGraph& graph, const Cluster& cluster) {
    const auto own = std::span(members).subspan(cluster.members.begin, cluster.members.count());
    if (own.size() == 1) {
        live[graph.pieces[own[0]].first] += cluster.bytes;
        live[graph.pieces[own[0]].last + 1] -= cluster.bytes;
        return;
    }
    moments_.clear();
    for (const PieceIndex piece : own) {
        moments_.push_back(graph.pieces[piece].first);
        moments_.push_back(graph.pieces[piece].last + 1);
    }
    std::ranges::sort(moments_);
    moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
    std::int64_t before = 0;
    for (const std::int32_t moment : moments_) {
        std::int64_t covered = 0;
        std::int64_t top = 0;
        for (const PieceIndex index : own) {
            const Piece& piece = graph.pieces[index];
            const std::int64_t end = places[index].offset + piece.bytes;
            if (piece.first <= moment && moment <= piece.last && end > top) {
                covered += end - std::max(places[index].offset, top);
                top = end;
            }
        }
        live[moment] += covered - std::exchange(before, covered);
    }
}

void Clusters::take(const StripGraph& graph, const std::vector<PieceOverlap>& overlaps) {
    findPlaces(graph);
    live.assign(graph.calls.size() + 1, 0);
    keptBytes = 0;
    for (const Cluster& cluster : list) {
        if (cluster.isKept) {
            keptBytes += cluster.bytes;
        } else {
            addLiveBytes(graph, cluster);
        }
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    PieceIndex counted;
    for (const auto& [output, input, distance] : overlaps) {
        if (output != counted && !list[places[input].cluster].isKept) {
            const Piece& made = graph.pieces[counted = output];
            live[made.first] -= std::clamp<std::int64_t>(made.bytes - distance, 0, graph.pieces[input].bytes);
        }
    }
    peak = std::ranges::max(live);
}

}  // namespace arenascope::tiling
