#pragma once

#include <set>

#include "core/planning/runtimes/hash_order.h"
#include "core/planning/runtimes/onert_micro/containers.h"
#include "core/planning/runtimes/onert_micro/run_layout.h"

namespace arenascope::onert_micro {

/// Makes every call of malloc and free that the real onert-micro makes as it runs, in the same order.
///
/// Between two runs the same blocks are on the heap, so the heap's size alone says where its holes are. A run
/// that does not grow the heap is therefore repeated exactly by all later runs. The same holds for the later
/// samples of a batch and for the rounds of a WHILE, which are replayed only until the heap stops growing.
class RuntimeReplay {
public:
    RuntimeReplay(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout);

    /// One inference, or one training step.
    void run();

    /// Runs until the heap has stopped growing or has failed. Gives the number of runs that grew it.
    std::int32_t runUntilSteady();

    /// A WHILE grew the heap after its first round, so the heap depends on how often it goes round.
    [[nodiscard]] bool dependsOnRounds() const { return dependsOnRounds_; }

private:
    void runGraph(RoutineIndex routine);
    void runOperator(const GraphCall& call, OperatorIndex op);
    void runChildren(const Step& step);
    void runSample(RoutineIndex pass, bool isFirst);
    void runBackward(RoutineIndex pass);
    void runBackwardSlot(RoutineIndex pass, StepIndex step, std::size_t slot);
    void allocateMoments();

    void allocate(TensorMap& map, GraphIndex graph, TensorIndex tensor, BufferId buffer);
    void allocateGradient(RoutineIndex pass, TensorIndex tensor);
    std::vector<Chunk> takeScratch(StepIndex step);
    [[nodiscard]] bool isHistory(const Buffer& scratch) const;

    /// Fills a vector with those inputs that are in the map, and gives its block.
    Chunk listInputs(const Operator& op, const TensorMap& map);

    WatchedMalloc& heap_;
    const Schedule& schedule_;
    const RunLayout& layout_;
    const Graph& entry_;

    IndexedVector<GraphIndex, TensorMap> values_;
    TensorMap gradients_;
    TensorMap accumulators_;
    std::array<TensorMap, 2> moments_;
    /// The order of the map of gradients decides where Adam's moments lie. Followed until they are there.
    std::optional<HashOrder<TensorIndex>> gradientOrder_;
    std::set<RoutineIndex> loopsRun_;
    bool dependsOnRounds_ = false;
};

}  // namespace arenascope::onert_micro
