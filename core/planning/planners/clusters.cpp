#include "core/planning/planners/clusters.h"

#include <numeric>
#include <utility>

namespace arenascope::planners {

void Clusters::findPlaces(const Slabs& slabs) {
    list.clear();
    places.clear();
    clusterOfRoot_.assign(slabs.size(), {});
    for (const SlabIndex index : slabs.indexes()) {
        const Slab& slab = slabs[index];
        SlabIndex root = index;
        std::int64_t offset = 0;
        for (; slabs[root].host.valid(); root = slabs[root].host) {
            offset += slabs[root].inHost;
        }
        ClusterIndex& cluster = clusterOfRoot_[root];
        if (!cluster.valid()) {
            cluster = list.add({.identity = slab.identity});
        }
        ++list[cluster].members.end;
        list[cluster].isKept |= slab.isKept;
        places.add({cluster, offset});
    }
    std::int32_t next = 0;
    for (Cluster& cluster : list) {
        const std::int32_t begin = std::exchange(next, next + cluster.members.end);
        cluster.members = {begin, begin};
    }
    members.resize(slabs.size());
    for (const SlabIndex index : slabs.indexes()) {
        members[list[places[index].cluster].members.end++] = index;
    }
    for (Cluster& cluster : list) {
        const auto own = std::span(members).subspan(cluster.members.begin, cluster.members.count());
        std::ranges::sort(own, {}, [&](SlabIndex slab) { return std::pair(places[slab].offset, slab); });
        const std::int64_t lowest = places[own.front()].offset;
        for (const SlabIndex slab : own) {
            places[slab].offset -= lowest;
            cluster.bytes = std::max(cluster.bytes, places[slab].offset + slabs[slab].bytes);
        }
    }
}

/// Adds the changes from one moment to the next. Bytes that several members share count once.
void Clusters::addLiveBytes(const Slabs& slabs, const Cluster& cluster) {
    const auto own = std::span(members).subspan(cluster.members.begin, cluster.members.count());
    if (own.size() == 1) {
        live[slabs[own[0]].first] += cluster.bytes;
        live[slabs[own[0]].last + 1] -= cluster.bytes;
        return;
    }
    moments_.clear();
    for (const SlabIndex slab : own) {
        moments_.push_back(slabs[slab].first);
        moments_.push_back(slabs[slab].last + 1);
    }
    std::ranges::sort(moments_);
    moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
    std::int64_t before = 0;
    for (const std::int32_t moment : moments_) {
        std::int64_t covered = 0;
        std::int64_t top = 0;
        for (const SlabIndex index : own) {
            const Slab& slab = slabs[index];
            const std::int64_t end = places[index].offset + slab.bytes;
            if (slab.first <= moment && moment <= slab.last && end > top) {
                covered += end - std::max(places[index].offset, top);
                top = end;
            }
        }
        live[moment] += covered - std::exchange(before, covered);
    }
}

void Clusters::take(const Slabs& slabs, std::size_t moments, const std::vector<SlabOverlap>& overlaps) {
    findPlaces(slabs);
    live.assign(moments + 1, 0);
    keptBytes = 0;
    for (const Cluster& cluster : list) {
        if (cluster.isKept) {
            keptBytes += cluster.bytes;
        } else {
            addLiveBytes(slabs, cluster);
        }
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    SlabIndex counted;
    for (const auto& [output, input, distance] : overlaps) {
        if (output != counted && !list[places[input].cluster].isKept) {
            const Slab& made = slabs[counted = output];
            live[made.first] -= std::clamp<std::int64_t>(made.bytes - distance, 0, slabs[input].bytes);
        }
    }
    peak = std::ranges::max(live);
}

}  // namespace arenascope::planners
