#pragma once

#include <unordered_map>

#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/rewrite/tile/call_writer.h"

namespace arenascope::tiling {

/// What the file grows by is then RAM too, and is counted with the tail.
inline bool fileLiesInRam(const BudgetOptions& budget) {
    return !budget.modelIn.empty() && budget.modelIn != modelInFlash;
}

/// What a strip graph costs apart from its head. The tail is an estimate, good to a few dozen bytes.
struct GraphCost {
    std::int64_t tail = 0;
    std::int64_t startUp = 0;  ///< What the runtime borrows of the head while it plans.
    std::int64_t multiplyAdds = 0;
    std::int64_t instructions = 0;  ///< On Network::timedDevice.
    std::int64_t addedFlash = 0;    ///< A rough figure.
    bool hasFaultyCall = false;     ///< Some device's kernel would get a call wrong, and not the original.

    [[nodiscard]] std::int64_t arenaWith(std::int64_t head) const { return tail + std::max(head, startUp); }
};

/// Asks the runtime's rules what each kind of call costs on the device, and remembers the answers.
class GraphCosts {
public:
    /// `schedule` is the one that `network` was made from.
    GraphCosts(const Network& network, const Schedule& schedule, bool overlap);

    /// Also adds the calls' scratch to the graph as pieces, and lists the overlaps that are safe.
    GraphCost complete(StripGraph& graph, std::vector<SlabOverlap>& overlaps);

    /// From then on the figures are those of the whole model. `untiled` is the graph of the plain recipe.
    void calibrate(StripGraph& untiled);

    [[nodiscard]] const tflm::FaultBaseline& faults() const { return faults_; }

private:
    struct CallCost {
        std::int64_t tail = 0;
        std::int64_t scratch = 0;
        std::int64_t requests = 0;
        std::int64_t instructions = 0;  ///< Of a Compute or a Pad.
        bool isFaulty = false;
        std::array<std::int64_t, 2> distances{-1, -1};  ///< For its first inputs; -1 where none is safe.
    };

    const CallCost& costOf(const StripGraph& graph, const Call& call);
    [[nodiscard]] CallCost askRuntime(const Operator& op) const;
    [[nodiscard]] bool mayOverlap(const Operator& op) const;
    void findOwnScratch(const Schedule& schedule);
    void countConstants(const StripGraph& graph, const Call& call, GraphCost& cost);
    bool isNewConstant(std::uint64_t key);

    const Network& network_;
    PlanOptions options_;
    bool overlap_;
    bool fileInRam_;
    tflm::FaultBaseline faults_;
    ModelEdit sketch_;  ///< The operators that the runtime is asked about.
    CallWriter writer_;
    std::unordered_map<std::uint64_t, CallCost> known_;
    /// A search asks for the same few thousand again and again, and the map is slow to find them.
    std::array<std::pair<std::uint64_t, const CallCost*>, 8192> recent_{};
    /// Scratch that no rule for one operator tells: what the user states, and the buffers of called graphs.
    IndexedVector<LayerIndex, std::int64_t> ownScratch_;

    std::int64_t tailOfTensor_ = 0;
    std::int64_t startUpOfTensor_ = 0;
    std::int64_t startUpOfBuffer_ = 0;
    std::int64_t startUpOfRequest_ = 0;
    GraphCost actual_;  ///< Of the original model.
    GraphCost offset_;

    struct Seen {
        std::uint64_t key = 0;
        std::int64_t round = 0;
    };
    std::vector<Seen> constants_;  ///< A hash set that a new round empties.
    std::int64_t round_ = 0;
    std::int64_t constantCount_ = 0;
};

}  // namespace arenascope::tiling
