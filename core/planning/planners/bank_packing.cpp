#include "core/planning/planners/bank_packing.h"

#include <algorithm>
#include <bit>

namespace arenascope {
namespace {

/// The positions in a problem's events from an item's claim up to its release.
struct EventSpan {
    std::size_t first = 0;
    std::size_t past = 0;
};

/// The live bytes of one bank at each event. Adding an item takes logarithmic time.
class BankLoad {
public:
    explicit BankLoad(std::size_t events)
        : leaves_(std::bit_ceil(events + 1)), added_(2 * leaves_), peaks_(2 * leaves_) {}

    void add(EventSpan span, Bytes size) { addBelow(1, {0, leaves_}, span, size); }
    [[nodiscard]] Bytes peak() const { return peaks_[1]; }

private:
    void addBelow(std::size_t node, EventSpan covered, EventSpan span, Bytes size) {
        if (span.past <= covered.first || covered.past <= span.first) {
            return;
        }
        if (span.first <= covered.first && covered.past <= span.past) {
            added_[node] += size;
            peaks_[node] += size;
            return;
        }
        const std::size_t middle = (covered.first + covered.past) / 2;
        addBelow(2 * node, {covered.first, middle}, span, size);
        addBelow(2 * node + 1, {middle, covered.past}, span, size);
        peaks_[node] = added_[node] + std::max(peaks_[2 * node], peaks_[2 * node + 1]);
    }

    std::size_t leaves_;
    std::vector<Bytes> added_;  ///< To all events below the node.
    std::vector<Bytes> peaks_;
};

class BankPacker {
    using Items = std::vector<ItemIndex>;

public:
    BankPacker(Planner planner, const Problem& problem, const IndexedVector<ItemIndex, double>& traffic,
               const std::vector<Bytes>& room, std::stop_token stop)
        : planner_(planner),
          problem_(problem),
          traffic_(traffic),
          room_(room),
          stop_(std::move(stop)),
          spans_(problem.items.size(), {0, problem.events.size()}) {
        for (std::size_t at = 0; at < problem.events.size(); ++at) {
            const auto [kind, item] = problem.events[at];
            (kind == Event<ItemIndex>::Claim ? spans_[item].first : spans_[item].past) = at;
        }
    }

    [[nodiscard]] BankedPlacement best() const {
        const auto size = [&](ItemIndex item) {
            return static_cast<double>(std::max(problem_.items[item].size, 1_B).value);
        };
        const Items densestFirst = queueBy([&](ItemIndex item) {
            return traffic_[item] / size(item) / static_cast<double>(spans_[item].past - spans_[item].first);
        });
        BankedPlacement best = allIn(largestBank(), densestFirst);
        if (best.used[largestBank()] <= room_.front()) {
            std::ranges::fill(best.bankOf, 0);
            std::swap(best.used.front(), best.used[largestBank()]);
            std::swap(best.traffic.front(), best.traffic[largestBank()]);
            return best;
        }
        for (const Items& queue :
             {densestFirst, queueBy([&](ItemIndex item) { return traffic_[item]; }), queueBy(size)}) {
            BankedPlacement tried = filledFrom(queue);
            if (std::pair(lackOf(tried), best.traffic) < std::pair(lackOf(best), tried.traffic)) {
                best = std::move(tried);
            }
        }
        return best;
    }

private:
    /// The highest priority first.
    [[nodiscard]] Items queueBy(const std::function<double(ItemIndex)>& priority) const {
        Items queue;
        for (const ItemIndex item : problem_.items.indexes()) {
            queue.push_back(item);
        }
        std::ranges::stable_sort(queue, std::greater{}, priority);
        return queue;
    }

    [[nodiscard]] std::size_t largestBank() const { return std::ranges::max_element(room_) - room_.begin(); }

    [[nodiscard]] Bytes lackOf(const BankedPlacement& placement) const {
        Bytes lack;
        for (std::size_t bank = 0; bank < room_.size(); ++bank) {
            lack += std::max(placement.used[bank] - room_[bank], 0_B);
        }
        return lack;
    }

    /// Gives these items their offsets in the bank. With `isEnough`, a search may stop once they fit.
    void placeIn(std::size_t bank, Items items, bool isEnough, BankedPlacement& placement) const {
        std::ranges::sort(items);
        Problem part{.blockHeader = problem_.blockHeader, .timeLimit = problem_.timeLimit};
        part.capacity = isEnough ? std::optional(room_[bank]) : std::nullopt;
        IndexedVector<ItemIndex, ItemIndex> inPart(problem_.items.size());
        for (const ItemIndex item : items) {
            inPart[item] = part.items.add(problem_.items[item]);
        }
        for (Item& item : part.items) {
            for (SafeOverlap& overlap : item.overlaps) {
                overlap.input = inPart[overlap.input];
            }
            std::erase_if(item.overlaps, [](const SafeOverlap& overlap) { return !overlap.input.valid(); });
        }
        for (const auto& [kind, item] : problem_.events) {
            if (inPart[item].valid()) {
                part.events.push_back({kind, inPart[item]});
            }
        }
        const Placement placed = place(planner_, part, {}, stop_);
        for (const ItemIndex item : items) {
            placement.bankOf[item] = bank;
            placement.offsets[item] = placed.offsets[inPart[item]];
        }
    }

    [[nodiscard]] Items takenBy(std::size_t bank, const Items& queue) const {
        BankLoad load(problem_.events.size());
        Items taken;
        for (const ItemIndex item : queue) {
            load.add(spans_[item], problem_.items[item].size);
            if (load.peak() <= room_[bank]) {
                taken.push_back(item);
            } else {
                load.add(spans_[item], 0_B - problem_.items[item].size);
            }
        }
        return taken;
    }

    [[nodiscard]] BankedPlacement nothingPlaced() const {
        BankedPlacement placement;
        placement.bankOf.assign(problem_.items.size(), room_.size());
        placement.offsets.resize(problem_.items.size());
        placement.used.resize(room_.size());
        placement.traffic.resize(room_.size());
        return placement;
    }

    [[nodiscard]] Bytes endOf(ItemIndex item, const BankedPlacement& placement) const {
        return placement.offsets[item] + problem_.items[item].size;
    }

    [[nodiscard]] BankedPlacement measured(BankedPlacement placement) const {
        for (const ItemIndex item : problem_.items.indexes()) {
            const std::size_t bank = placement.bankOf[item];
            placement.used[bank] = std::max(placement.used[bank], endOf(item, placement));
            placement.traffic[bank] += traffic_[item];
        }
        return placement;
    }

    [[nodiscard]] BankedPlacement allIn(std::size_t bank, const Items& items) const {
        BankedPlacement placement = nothingPlaced();
        placeIn(bank, items, false, placement);
        return measured(std::move(placement));
    }

    [[nodiscard]] BankedPlacement filledFrom(Items queue) const {
        BankedPlacement placement = nothingPlaced();
        for (std::size_t bank = 0; bank < room_.size() && !queue.empty(); ++bank) {
            const Items taken = takenBy(bank, queue);
            placeIn(bank, taken, taken.size() < queue.size(), placement);
            std::erase_if(queue, [&](ItemIndex item) {
                return placement.bankOf[item] == bank && endOf(item, placement) <= room_[bank];
            });
        }
        if (!queue.empty()) {
            for (const ItemIndex item : queue) {
                placement.bankOf[item] = room_.size();
            }
            for (const ItemIndex item : problem_.items.indexes()) {
                if (placement.bankOf[item] == largestBank()) {
                    queue.push_back(item);
                }
            }
            placeIn(largestBank(), queue, true, placement);
        }
        return measured(std::move(placement));
    }

    Planner planner_;
    const Problem& problem_;
    const IndexedVector<ItemIndex, double>& traffic_;
    const std::vector<Bytes>& room_;
    std::stop_token stop_;
    IndexedVector<ItemIndex, EventSpan> spans_;
};

}  // namespace

BankedPlacement placeInBanks(Planner planner, const Problem& problem,
                             const IndexedVector<ItemIndex, double>& traffic, const std::vector<Bytes>& room,
                             const std::stop_token& stop) {
    // The time limit holds for all calls of the planner together: one for each bank and one for the rest, for
    // each of three queues, and one for the whole.
    Problem shortened = problem;
    if (shortened.timeLimit) {
        *shortened.timeLimit /= static_cast<double>(3 * (room.size() + 1) + 1);
    }
    return BankPacker(planner, shortened, traffic, room, stop).best();
}

}  // namespace arenascope
