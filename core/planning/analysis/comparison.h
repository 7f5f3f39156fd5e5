#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The bytes of something that both plans may have; 0 in the plan that lacks it.
struct SizeChange {
    std::string name;
    Bytes before;
    Bytes after;

    [[nodiscard]] Bytes growth() const { return after - before; }
};

/// In the order of their weight. A buffer that differs in several ways counts under the first.
enum class Change : std::int8_t { Added, Removed, Resized, Retimed, Moved };
constexpr auto namesOf(Change /*tag*/) {
    return Names{"added", "removed", "resized", "retimed", "moved"};
}

struct BufferChange {
    Change change = Change::Added;
    BufferId before;     ///< Invalid if added.
    BufferId after;      ///< Invalid if removed.
    SizeChange size;     ///< Named by the buffer's key.
    Bytes peakGrowth;    ///< What it holds at the later plan's peak, less what it held at the earlier one's.
    std::string detail;  ///< "lives 7 steps, was 2".
};

/// Two plans of one model or of two. Buffers are paired by name and key, so a tensor keeps its partner when
/// an operator is inserted before it.
struct Comparison {
    PlanPtr before;
    PlanPtr after;
    IndexedVector<BufferId, BufferId> partnerAfter;  ///< For each buffer of `before`; may be invalid.
    IndexedVector<BufferId, BufferId> partnerBefore;

    SizeChange required;
    std::vector<SizeChange> parts;  ///< The arenas and the parts outside them.
    /// What fills the peak, the gaps, the outside: they add up to `required`.
    std::vector<SizeChange> causes;
    std::vector<BufferChange> buffers;  ///< Those that move the peak most come first.
};

/// The step of `other` that does what `step` does in `schedule`; invalid if it has none.
StepIndex matchingStep(const Schedule& schedule, StepIndex step, const Schedule& other);

Comparison comparePlans(PlanPtr before, PlanPtr after);

}  // namespace arenascope
