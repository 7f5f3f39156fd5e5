#include "core/planning/checking/covered_bytes.h"

#include <algorithm>

#include "core/planning/checking/sharing.h"

namespace arenascope {

namespace {

/// The length of a changing union of ranges whose edges are all known beforehand.
class Coverage {
public:
    explicit Coverage(std::vector<Bytes> edges) : edges_(std::move(edges)), nodes_(4 * edges_.size()) {
        std::ranges::sort(edges_);
    }

    void add(ByteRange range, int count) { add(range, count, 1, 0, edges_.size() - 1); }
    [[nodiscard]] Bytes covered() const { return nodes_[1].covered; }

private:
    void add(ByteRange range, int count, std::size_t node, std::size_t low, std::size_t high) {
        if (range.end <= edges_[low] || edges_[high] <= range.begin) {
            return;
        }
        if (range.begin <= edges_[low] && edges_[high] <= range.end) {
            nodes_[node].ranges += count;
        } else {
            add(range, count, 2 * node, low, (low + high) / 2);
            add(range, count, 2 * node + 1, (low + high) / 2, high);
        }
        const Bytes below = high - low > 1 ? nodes_[2 * node].covered + nodes_[2 * node + 1].covered : 0_B;
        nodes_[node].covered = nodes_[node].ranges > 0 ? edges_[high] - edges_[low] : below;
    }

    struct Node {
        int ranges = 0;  ///< Those that cover this node wholly, but not its parent.
        Bytes covered;
    };
    std::vector<Bytes> edges_;
    std::vector<Node> nodes_;
};

bool sharesBytes(const Plan& plan, BufferId buffer) {
    return !liesOn(plan, buffer, Share::View).empty() || !liesOn(plan, buffer, Share::LoopValue).empty();
}

}  // namespace

std::optional<IndexedVector<StepIndex, Bytes>> coveredBytes(const Plan& plan, ArenaIndex arena) {
    const auto& buffers = plan.schedule.buffers;
    std::vector<BufferId> members;
    for (const BufferId id : buffers.indexes()) {
        if (buffers[id].arena == arena && buffers[id].last.valid() && buffers[id].size > 0_B) {
            members.push_back(id);
        }
    }
    if (std::ranges::none_of(members, [&](BufferId id) { return sharesBytes(plan, id); })) {
        return std::nullopt;
    }
    std::vector<Bytes> edges;
    std::vector<std::tuple<StepIndex, int, BufferId>> changes;
    for (const BufferId id : members) {
        edges.insert(edges.end(), {plan.offsets[id], plan.offsets[id] + buffers[id].size});
        changes.emplace_back(buffers[id].first, 1, id);
        changes.emplace_back(buffers[id].last + 1, -1, id);
    }
    std::ranges::sort(changes);
    Coverage coverage(std::move(edges));
    IndexedVector<StepIndex, Bytes> covered;
    auto change = changes.begin();
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        for (; change != changes.end() && std::get<StepIndex>(*change) <= step; ++change) {
            const auto& [when, count, id] = *change;
            coverage.add({plan.offsets[id], plan.offsets[id] + buffers[id].size}, count);
        }
        covered.add(coverage.covered());
    }
    return covered;
}

std::map<BufferId, Bytes> bytesCountedOnce(const Plan& plan, StepIndex step) {
    const auto& buffers = plan.schedule.buffers;
    std::map<ArenaIndex, Bytes> tops;
    std::vector<BufferId> alive;
    for (const BufferId id : buffers.indexes()) {
        if (sharesBytes(plan, id)) {
            tops[buffers[id].arena] = 0_B;
        }
        if (buffers[id].aliveAt(step)) {
            alive.push_back(id);
        }
    }
    std::ranges::stable_sort(alive, {}, [&](BufferId id) { return plan.offsets[id]; });
    std::map<BufferId, Bytes> counted;
    for (const BufferId id : alive) {
        if (const auto top = tops.find(buffers[id].arena); top != tops.end()) {
            const Bytes from = std::max(top->second, plan.offsets[id]);
            top->second = std::max(from, plan.offsets[id] + buffers[id].size);
            counted[id] = top->second - from;
        }
    }
    return counted;
}

}  // namespace arenascope
