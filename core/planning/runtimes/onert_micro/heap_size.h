#pragma once

#include "core/planning/runtimes/onert_micro/run_layout.h"
#include "core/planning/runtimes/onert_micro/simulated_malloc.h"

namespace arenascope::onert_micro {

/// One block that the application takes from the same heap.
struct ForeignBlock {
    enum class When : std::int8_t {
        FreedBeforeImport,  ///< It leaves a hole, under a block of the smallest size that stays.
        KeptFromImport,
        KeptFromFirstRun,
    };
    When when = When::FreedBeforeImport;
    Bytes size;
};

struct HeapSize {
    Bytes bytes;
    std::int32_t growingRuns = 0;  ///< The heap is steady after so many runs.
    bool isLeast = true;           ///< If not, the search for a smaller heap was cut short.
    bool dependsOnRounds = false;
};

/// Measures the heap of one schedule under different conditions, by replaying the runtime's calls.
class HeapMeter {
public:
    HeapMeter(const Schedule& schedule, const RunLayout& layout) : schedule_(schedule), layout_(layout) {}

    /// The smallest heap such that it and every larger one work, however often the model runs.
    HeapSize smallestHeap(const MallocRules& rules, const std::optional<ForeignBlock>& foreign = {});

    /// How far the heap grows if nothing limits it. That is always enough.
    Bytes unlimitedHeap(const MallocRules& rules);

    /// Optional measurements should stop now, so that planning stays quick.
    [[nodiscard]] bool isSpent() const;

private:
    /// Nothing if the limit is too small.
    std::optional<HeapSize> replay(const MallocRules& rules, Bytes limit,
                                   const std::optional<ForeignBlock>& foreign);

    const Schedule& schedule_;
    const RunLayout& layout_;
    std::int64_t work_ = 0;
};

}  // namespace arenascope::onert_micro
