#pragma once

#include <mutex>

#include "core/planning/budget/verdict.h"
#include "core/planning/label_table.h"
#include "core/planning/schedule.h"

namespace arenascope {

struct ArenaUsage {
    Bytes bytes;
    Bytes lowerBound;
    bool optimal = false;  ///< Proved: it meets the lower bound, or a search ruled out anything smaller.
    StepIndex peakStep{0};
    IndexedVector<StepIndex, Bytes> live;  ///< Shared bytes count once.
};

/// A schedule with offsets, judged by the checker. Only `makePlan` makes one.
struct Plan {
    Schedule schedule;
    IndexedVector<BufferId, Bytes> offsets;      ///< 0 for a buffer in no arena.
    IndexedVector<BufferId, BufferId> overlaps;  ///< The input that an output safely lies on, if any.
    IndexedVector<BufferId, std::vector<StepIndex>> uses;
    IndexedVector<ArenaIndex, ArenaUsage> arenas;
    IndexedVector<StepIndex, Bytes> live;  ///< Of all arenas together.
    std::vector<OutsidePart> outside;      ///< The schedule's, less what they borrow from the arenas.
    std::vector<Finding> findings;         ///< The schedule's and the checker's; errors first.
    Bytes totalBytes;
    Bytes requiredBytes;
    Bytes lowerBound;  ///< The sum of the arenas' bounds.
    StepIndex peakStep{0};
    bool estimated = false;  ///< A part of `requiredBytes` is an estimate.
    /// Buffers sized at run time, or what an unknown custom operator needs, come on top of `requiredBytes`.
    bool hasUnknownSizes = false;

    std::optional<Verdict> verdict;  ///< Absent without a budget.

    /// Most plans are a search's candidates, which nobody reads, so the table is made on demand.
    struct LazyLabels {
        std::once_flag made;
        std::optional<LabelTable> table;
    };
    std::shared_ptr<LazyLabels> lazyLabels = std::make_shared<LazyLabels>();

    [[nodiscard]] const LabelTable& labels() const;
    [[nodiscard]] Certainty certainty() const { return certaintyOf(estimated, hasUnknownSizes); }
    [[nodiscard]] bool hasErrors() const;
};

using PlanPtr = std::shared_ptr<const Plan>;

/// The `requiredBytes` of a schedule with these parts, if its arenas come to `arenas` bytes.
Bytes requiredBytesWith(Bytes arenas, const std::vector<OutsidePart>& outside);

struct Offsets {
    IndexedVector<BufferId, Bytes> ofBuffers;       ///< An alias follows its root, whatever stands here.
    IndexedVector<ArenaIndex, Bytes> provedBounds;  ///< May be empty.
};

/// Planned, loaded and dragged offsets are all judged here.
PlanPtr makePlan(Schedule schedule, Offsets offsets);

/// Gives the offsets of a schedule whose sizes are known to be in range, and whose safe overlaps are marked.
using Placer = std::function<Offsets(const Schedule&)>;

/// `makePlan`, for offsets that are still to be found.
PlanPtr makePlanWith(Schedule schedule, const Placer& placer);

/// Judges the plan by its board and budget as they are now, and puts its errors first.
void renewVerdict(Plan& plan);

}  // namespace arenascope
