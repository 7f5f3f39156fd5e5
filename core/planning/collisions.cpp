#include "core/planning/collisions.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/planning/lives.h"

namespace arenascope {
namespace {

/// The live buffers of one arena. A tree over all its buffers, by offset, holds the highest live end in each
/// part.
class LiveSet {
public:
    LiveSet(const Plan& plan, std::vector<BufferId> buffers)
        : plan_(plan),
          byOffset_(std::move(buffers)),
          leaves_(std::bit_ceil(byOffset_.size())),
          ends_(2 * leaves_) {
        std::ranges::sort(byOffset_, {}, [&](BufferId id) { return sortKey(id); });
    }

    void set(BufferId id, bool alive) {
        const auto place = std::ranges::lower_bound(byOffset_, sortKey(id), {},
                                                    [&](BufferId other) { return sortKey(other); });
        std::size_t node = leaves_ + (place - byOffset_.begin());
        ends_[node] = alive ? plan_.offsets[id] + plan_.schedule.buffers[id].size : 0_B;
        for (node /= 2; node > 0; node /= 2) {
            ends_[node] = std::max(ends_[2 * node], ends_[2 * node + 1]);
        }
    }

    /// Visits the live buffers that touch the range, until `visit` gives false.
    template <typename Visit>
    bool visitBetween(Bytes begin, Bytes end, const Visit& visit, std::size_t node = 1) const {
        const std::size_t lowest = (node << (std::bit_width(leaves_) - std::bit_width(node))) - leaves_;
        if (ends_[node] <= begin || plan_.offsets[byOffset_[lowest]] >= end) {
            return true;
        }
        return node >= leaves_ ? visit(byOffset_[lowest])
                               : visitBetween(begin, end, visit, 2 * node) &&
                                     visitBetween(begin, end, visit, 2 * node + 1);
    }

private:
    [[nodiscard]] std::pair<Bytes, BufferId> sortKey(BufferId id) const { return {plan_.offsets[id], id}; }

    const Plan& plan_;
    std::vector<BufferId> byOffset_;
    std::size_t leaves_;
    std::vector<Bytes> ends_;
};

class CollisionSweep {
public:
    CollisionSweep(Plan& plan, std::size_t detailed)
        : plan_(plan), buffers_(plan.schedule.buffers), roots_(rootsOf(plan.schedule)), detailed_(detailed) {}

    void sweep(std::vector<BufferId> starting) {
        LiveSet live(plan_, starting);
        std::vector<BufferId> ending = starting;
        std::ranges::stable_sort(starting, {}, [&](BufferId id) { return buffers_[id].first; });
        std::ranges::stable_sort(ending, {}, [&](BufferId id) { return buffers_[id].last; });
        auto nextToEnd = ending.begin();
        for (const BufferId later : starting) {
            for (; buffers_[*nextToEnd].last < buffers_[later].first; ++nextToEnd) {
                live.set(*nextToEnd, false);
            }
            live.visitBetween(plan_.offsets[later], endOf(later),
                              [&](BufferId earlier) { return judge(earlier, later); });
            live.set(later, true);
        }
    }

    std::vector<Collision> collisions;

private:
    [[nodiscard]] Bytes endOf(BufferId id) const { return plan_.offsets[id] + buffers_[id].size; }

    bool acceptOverlap(BufferId output, BufferId other) {
        for (const SafeOverlap& safe : buffers_[output].safeOverlaps) {
            if (roots_[safe.input] == roots_[other] &&
                plan_.offsets[other] - plan_.offsets[output] >= safe.distance) {
                plan_.overlaps[output] = safe.input;
                return true;
            }
        }
        return false;
    }

    /// False once there is no need to look further at `later`.
    bool judge(BufferId earlier, BufferId later) {
        if (roots_[earlier] == roots_[later] || acceptOverlap(later, earlier) ||
            acceptOverlap(earlier, later)) {
            return true;
        }
        collisions.push_back({earlier, later, std::max(buffers_[later].first, StepIndex(0)),
                              std::max(plan_.offsets[earlier], plan_.offsets[later]),
                              std::min(endOf(earlier), endOf(later))});
        return collisions.size() < detailed_;
    }

    Plan& plan_;
    const IndexedVector<BufferId, Buffer>& buffers_;
    IndexedVector<BufferId, BufferId> roots_;
    std::size_t detailed_;
};

}  // namespace

std::vector<Collision> findCollisions(Plan& plan, std::size_t detailed) {
    IndexedVector<ArenaIndex, std::vector<BufferId>> byArena(plan.schedule.arenas.size());
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (buffer.arena.valid() && buffer.last.valid() && buffer.size > 0_B) {
            byArena[buffer.arena].push_back(id);
        }
    }
    plan.overlaps.assign(plan.schedule.buffers.size(), BufferId());
    CollisionSweep sweep(plan, detailed);
    for (std::vector<BufferId>& buffers : byArena) {
        sweep.sweep(std::move(buffers));
    }
    return std::move(sweep.collisions);
}

}  // namespace arenascope
