#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/index.h"
#include "core/base/names.h"

namespace arenascope {

using ItemIndex = Index<struct ItemTag>;

/// An output may share bytes with `input`, which dies in the step that makes the output, if it starts at
/// least `distance` below it.
struct SafeOverlap {
    ItemIndex input;
    Bytes distance;
};

/// `item` lies `distance` above the start of `host`. Ties form trees, and a tree moves as one.
struct Tie {
    ItemIndex item;
    ItemIndex host;
    Bytes distance;
};

/// A stretch of time, without `upper`, in which an item holds its bytes from `first` up to `past`.
struct Stay {
    std::int64_t lower = 0;
    std::int64_t upper = 0;
    Bytes first;
    Bytes past;
    bool whole = false;  ///< It is the item's whole lifetime.
};

struct Item {
    Bytes size;
    Bytes alignment{1};
    std::optional<Bytes> pinned;
    std::vector<SafeOverlap> overlaps;
};

template <typename Id>
struct Event {
    enum Kind : std::int8_t { Claim, Release };
    Kind kind = Claim;
    Id id;
};

/// What a planner sees. Each item is claimed once, then released once or never. Two items conflict if one is
/// claimed while the other is live.
struct Problem {
    IndexedVector<ItemIndex, Item> items;
    std::vector<Event<ItemIndex>> events;
    /// Only `optimal` makes use of these two; the other planners give each item all its bytes to itself.
    std::vector<Tie> ties;
    /// Empty, or for each item when it needs which of its bytes: in the order of time, and without overlap.
    IndexedVector<ItemIndex, std::vector<Stay>> stays;

    Bytes blockHeader;                ///< What the `heap` planner keeps in front of each block.
    std::optional<Bytes> capacity;    ///< A search may stop as soon as it fits this.
    std::optional<double> timeLimit;  ///< Seconds. Without it a search is bounded by work, and repeatable.
    bool emptyClaimsDisplace =
        false;  ///< onert's `first-fit` forgets the item at offset 0 on a claim of no bytes.
    /// Where the device's own malloc puts each item, if that is known. Only the `heap` planner reads it.
    IndexedVector<ItemIndex, Bytes> mallocOffsets;
};

struct Placement {
    IndexedVector<ItemIndex, Bytes> offsets;
    Bytes provedBound;  ///< A search showed that no placement is smaller than this; 0 from other planners.
};

template <typename Id>
struct RejectedGap {
    Bytes offset;  ///< Where the item or buffer was tried.
    Id blocker;    ///< What was in the way.
};

/// One item's placement, told by the planner as it happens.
struct Decision {
    ItemIndex item;
    Bytes offset;
    std::vector<RejectedGap<ItemIndex>> rejected;
    std::string reason;  ///< Why it is this item's turn, and why it goes here. Names no item.
};

/// May be empty, and then costs nothing.
using Observer = std::function<void(const Decision&)>;

enum class Planner : std::int8_t { Bump, FirstFit, Wic, Greedy, Heap, Optimal };
constexpr auto namesOf(Planner /*tag*/) {
    return Names{"bump", "first-fit", "wic", "greedy", "heap", "optimal"};
}

/// Every planner honours alignment and pinned offsets. A stopped search gives the best that it has.
Placement place(Planner planner, const Problem& problem, const Observer& observer = {},
                const std::stop_token& stop = {});

}  // namespace arenascope
