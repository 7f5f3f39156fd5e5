#include "core/planning/checking/collisions.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/planning/checking/sharing.h"

namespace arenascope {
namespace {

/// A buffer where it lies. Sorted, the aliases of one root are neighbours.
struct Extent {
    Bytes begin;
    BufferId root;
    BufferId buffer;
    Bytes end;
    StepIndex first;
    StepIndex last;

    auto operator<=>(const Extent&) const = default;
};

/// The live buffers of one arena. A tree over all its sorted extents holds the highest live end in each part.
class LiveSet {
public:
    explicit LiveSet(const std::vector<Extent>& extents)
        : extents_(extents), leaves_(std::bit_ceil(extents.size())), ends_(2 * leaves_) {}

    void set(std::size_t position, bool alive) {
        std::size_t node = leaves_ + position;
        ends_[node] = alive ? extents_[position].end : 0_B;
        for (node /= 2; node > 0; node /= 2) {
            ends_[node] = std::max(ends_[2 * node], ends_[2 * node + 1]);
        }
    }

    /// Visits the live buffers of other roots that touch `extent`, until `visit` gives false.
    template <typename Visit>
    bool visitTouching(const Extent& extent, const Visit& visit, std::size_t node = 1) const {
        if (ends_[node] <= extent.begin) {
            return true;
        }
        const std::size_t width = leaves_ / std::bit_floor(node);
        const std::size_t first = node * width - leaves_;
        const Extent& lowest = extents_[first];
        const Extent& highest = extents_[std::min(first + width, extents_.size()) - 1];
        if (lowest.begin >= extent.end || (lowest.root == extent.root && highest.root == extent.root)) {
            return true;
        }
        return width == 1
                   ? visit(lowest)
                   : visitTouching(extent, visit, 2 * node) && visitTouching(extent, visit, 2 * node + 1);
    }

private:
    const std::vector<Extent>& extents_;
    std::size_t leaves_;
    std::vector<Bytes> ends_;
};

std::vector<std::size_t> positionsBy(const std::vector<Extent>& extents, StepIndex Extent::*step) {
    std::vector<std::size_t> positions(extents.size());
    std::iota(positions.begin(), positions.end(), 0);
    std::ranges::sort(positions, {},
                      [&](std::size_t at) { return std::pair(extents[at].*step, extents[at].buffer); });
    return positions;
}

class CollisionSweep {
public:
    CollisionSweep(Plan& plan, std::size_t detailed) : plan_(plan), detailed_(detailed) {}

    void sweep(std::vector<Extent> extents) {
        std::ranges::sort(extents);
        LiveSet live(extents);
        const std::vector<std::size_t> ending = positionsBy(extents, &Extent::last);
        auto nextToEnd = ending.begin();
        for (const std::size_t position : positionsBy(extents, &Extent::first)) {
            const Extent& later = extents[position];
            for (; extents[*nextToEnd].last < later.first; ++nextToEnd) {
                live.set(*nextToEnd, false);
            }
            // A view endangers other buffers only where it changes bytes.
            const std::size_t firstOfLater = collisions.size();
            for (const ByteRange& range : changedRanges(plan_, later.buffer)) {
                Extent changed = later;
                changed.begin = range.begin;
                changed.end = range.end;
                live.visitTouching(changed, [&](const Extent& earlier) {
                    const auto found = std::span(collisions).subspan(firstOfLater);
                    const bool known = changed != later &&
                                       std::ranges::count(found, earlier.buffer, &Collision::earlier) > 0;
                    return known || judge(earlier, changed);
                });
            }
            live.set(position, true);
        }
    }

    std::vector<Collision> collisions;

private:
    bool isJoined(BufferId buffer, BufferId other) {
        const Share* share = shareJoining(plan_, buffer, other);
        if (share != nullptr && share->kind == Share::Overlap) {
            plan_.overlaps[buffer] = share->other;
        }
        return share != nullptr;
    }

    /// A graph's input and a view of it may both begin in step 0, and then either may count as the earlier.
    [[nodiscard]] bool viewSpares(const Extent& view, const Extent& other) const {
        return view.first == other.first &&
               std::ranges::none_of(changedRanges(plan_, view.buffer), [&](const ByteRange& range) {
                   return range.begin < other.end && other.begin < range.end;
               });
    }

    /// False once there is no need to look further at `later`.
    bool judge(const Extent& earlier, const Extent& later) {
        if (viewSpares(earlier, later) || isJoined(later.buffer, earlier.buffer) ||
            isJoined(earlier.buffer, later.buffer)) {
            return true;
        }
        collisions.push_back({earlier.buffer, later.buffer, std::max(later.first, StepIndex(0)),
                              std::max(earlier.begin, later.begin), std::min(earlier.end, later.end)});
        return collisions.size() < detailed_;
    }

    Plan& plan_;

    std::size_t detailed_;
};

}  // namespace

std::vector<Collision> findCollisions(Plan& plan, const Lifetimes& lifetimes, std::size_t detailed) {
    IndexedVector<ArenaIndex, std::vector<Extent>> byArena(plan.schedule.arenas.size());
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (buffer.arena.valid() && buffer.last.valid() && buffer.size > 0_B) {
            const Bytes offset = plan.offsets[id];
            byArena[buffer.arena].push_back(
                {offset, lifetimes.roots[id], id, offset + buffer.size, buffer.first, buffer.last});
        }
    }
    plan.overlaps.assign(plan.schedule.buffers.size(), BufferId());
    CollisionSweep sweep(plan, detailed);
    for (std::vector<Extent>& extents : byArena) {
        sweep.sweep(std::move(extents));
    }
    return std::move(sweep.collisions);
}

}  // namespace arenascope
