#pragma once

#include <algorithm>

#include "core/base/sentence.h"
#include "core/ir/operator.h"
#include "core/planning/problem.h"

namespace arenascope {

using BufferId = Index<struct BufferTag>;
using ArenaIndex = Index<struct ArenaTag>;
using StepIndex = Index<struct StepTag>;  ///< In a lifetime, -1 is before the first step.

enum class Role : std::int8_t {
    Activation,
    Input,
    Output,
    Scratch,
    State,
    Weight,
    Target,
    Loss,
    BackPropagated,  ///< The gradient of an activation.
    Gradient,        ///< The gradient of a weight, or its accumulator.
    OptimizerState,
    Bookkeeping,  ///< The runtime's own records, where they share an arena with tensors. No step uses them.
};
constexpr auto namesOf(Role /*tag*/) {
    return Names{"activation", "input", "output",          "scratch",  "state",           "weight",
                 "target",     "loss",  "back-propagated", "gradient", "optimizer-state", "bookkeeping"};
}

enum class Storage : std::int8_t {
    Transient,  ///< Holds a value during a run. Without an arena, the runtime keeps a block for it elsewhere.
    Carried,   ///< Keeps its value between runs. Starts as its constant tensor if Role::Weight, else as zero.
    Caller,    ///< The caller's memory; in no arena.
    Constant,  ///< The model's own bytes; in no arena. Training may update it there.
    Dynamic,   ///< Sized and allocated at run time; in no arena.
    Missing,   ///< The runtime never gives it a block, so a step that uses it cannot run.
};
constexpr auto namesOf(Storage /*tag*/) {
    return Names{"transient", "carried", "caller", "constant", "dynamic", "missing"};
}

/// Leave for a buffer to lie on another that is alive with it. It holds if `other` starts `distance` above
/// the buffer, and for an overlap also if it starts further above.
///
///     offset   0        16       32       48
///     input             [rows 0 to 3......]     An overlap at a distance of 16: each output row is written
///     output   [rows 0 to 3......]              below the input rows that are still needed.
///     slice                      [rows 2, 3]    A view at a distance of -16: copying moves no byte.
struct Share {
    enum Kind : std::int8_t {
        Alias,      ///< The runtime gives it the other's address, so it has no events of its own.
        Overlap,    ///< The other is an input that dies in the step which makes it.
        View,       ///< Its step copies the bytes from `begin` up to `end` from the other.
        LoopValue,  ///< The other is the output of a WHILE, whose loop value it holds.
    };

    Kind kind = Alias;
    BufferId other;  ///< Invalid for copied bytes that can be no view, such as a constant's.
    Bytes distance;
    Bytes begin;
    Bytes end;

    [[nodiscard]] bool holdsAt(Bytes actual) const {
        return other.valid() && (kind == Overlap ? actual >= distance : actual == distance);
    }
};

/// Of a tensor that is streamed, a buffer holds some rows at one place. When rows come or go, or are moved, a
/// new buffer takes over between two steps: the bytes that both hold are moved to it, and its first step
/// writes the rest.
///
///     step     4         5         6
///     a        rows 0-2                      Step 4 reads it, and row 0 is then done with.
///     b                  rows 1-2            It waits, and has been moved aside.
///     c                            rows 1-3  Step 6 adds a row.
struct Window {
    Bytes start;  ///< Of the buffer's first byte, in its tensor.
    Bytes rowSize{1};
    Bytes tensorSize;
    BufferId previous;
};

/// What a buffer is in a language model's key-value cache.
struct CacheRows {
    std::int32_t layer = 0;
    bool holdsValues = false;
    std::int32_t tokens = 1;  ///< That it has room for.
    bool staysPut = false;    ///< The next run needs these very bytes again.
};

struct Buffer {
    std::string key;
    std::string name;
    Role role = Role::Activation;
    Storage storage = Storage::Transient;
    Bytes size;  ///< As the runtime asks for it. Means nothing if Storage::Dynamic.
    Bytes alignment{1};
    ArenaIndex arena;  ///< Invalid if it lies in none.
    StepIndex first;   ///< Its lifetime as run, both ends included.
    StepIndex last;
    GraphIndex graph{0};
    TensorIndex tensor;  ///< Whose value, gradient or moment it holds; invalid for scratch, target and loss.

    std::optional<Bytes> pinned;
    std::vector<Share> shares;  ///< If it has views, they cover all its bytes in order.
    /// A sentence on the runtime's rule for this lifetime, where the steps alone do not explain it.
    Sentence rule;
    std::optional<Window> window;
    std::optional<CacheRows> cache;

    /// The other buffer of its first share of that kind; invalid if it has none.
    [[nodiscard]] BufferId sharesWith(Share::Kind kind) const {
        const auto found = std::ranges::find(shares, kind, &Share::kind);
        return found != shares.end() ? found->other : BufferId();
    }
    [[nodiscard]] BufferId aliasOf() const { return sharesWith(Share::Alias); }
    void dropShares(Share::Kind kind) {
        std::erase_if(shares, [&](const Share& share) { return share.kind == kind; });
    }
    /// An invalid `source` leaves it bytes of its own.
    void setAlias(BufferId source) {
        dropShares(Share::Alias);
        if (source.valid()) {
            shares.push_back({Share::Alias, source});
        }
    }
    /// The bytes of its tensor that it holds.
    [[nodiscard]] ByteRange held() const {
        return window ? ByteRange{window->start, window->start + size} : ByteRange{0_B, size};
    }
    [[nodiscard]] bool aliveAt(StepIndex step) const { return first <= step && step <= last; }
};

}  // namespace arenascope
