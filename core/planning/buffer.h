#pragma once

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

/// A step fills `size` bytes of its output, from byte `to` on, with those of `source` from byte `from` on.
/// Where the two lie at the same address nothing moves, and one buffer is a view of the other.
struct CopiedPart {
    BufferId source;  ///< Invalid for bytes that can be no view, such as a constant's.
    Bytes from;
    Bytes to;
    Bytes size;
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
    BufferId aliasOf;    ///< It starts at that buffer's address, and has no events of its own.
    std::optional<Bytes> pinned;
    std::vector<SafeOverlap<BufferId>> safeOverlaps;
    /// A sentence on the runtime's rule for this lifetime, where the steps alone do not explain it.
    std::string rule;
    /// For the output of a slice or a concatenation that copies whole blocks: all its bytes, in order.
    std::vector<CopiedPart> copies;
    /// The output of a WHILE whose loop value this buffer holds, if the two may safely be the same bytes.
    BufferId loopValue;

    [[nodiscard]] bool aliveAt(StepIndex step) const { return first <= step && step <= last; }
};

}  // namespace arenascope
