#pragma once

#include "core/planning/planners/cluster_packer.h"
#include "core/rewrite/tile/graph_costs.h"
#include "core/rewrite/tile/strip_builder.h"

namespace arenascope::tiling {

/// A recipe that has been packed.
struct Tiling {
    Recipe recipe;
    GraphCost cost;
    std::int64_t head = 0;              ///< With the kept inputs.
    std::vector<std::int64_t> offsets;  ///< By piece of the recipe's graph.
    planners::PackingHints hints;

    [[nodiscard]] std::int64_t arena() const { return cost.arenaWith(head); }
};

/// Takes one recipe at a time through building, costing and packing, and counts the work that this takes.
class Workbench {
public:
    Workbench(const Network& network, const Schedule& schedule, bool overlap, bool keepsInputs);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;

    /// Builds the graph of some turns, or of all. False if the recipe cannot be carried out.
    bool measure(const Recipe& recipe, Range turns);
    bool measure(const Recipe& recipe) {
        return measure(recipe, {0, static_cast<std::int32_t>(recipe.order.size())});
    }

    /// These are about the recipe that was measured last.
    [[nodiscard]] const StripGraph& graph() const { return *graph_; }
    [[nodiscard]] const tflm::FaultBaseline& faults() const { return costs_.faults(); }
    [[nodiscard]] const GraphCost& cost() const { return cost_; }
    [[nodiscard]] const Clusters& clusters() const { return clusters_; }
    [[nodiscard]] std::int64_t leastHead() const { return clusters_.peak + clusters_.keptBytes; }

    /// Packs it as tightly as it can, giving up each size after `tries` dead ends. Nothing if the head would
    /// be above `largestHead`.
    std::optional<Tiling> pack(const Recipe& recipe, std::int64_t largestHead,
                               const planners::PackingHints& hints, std::int32_t tries);

    /// In units of about the time that placing one cluster takes.
    [[nodiscard]] std::int64_t work() const { return work_ + packer_.work(); }

    const Network& network;
    StripBuilder builder;
    Dice dice;

private:
    GraphCosts costs_;
    Clusters clusters_;
    planners::Packer packer_;
    bool keepsInputs_;
    planners::Slabs slabs_;
    StripGraph* graph_ = nullptr;
    std::vector<SlabOverlap> overlaps_;
    GraphCost cost_;
    std::int64_t work_ = 0;
};

/// The recipe that changes nothing.
Recipe plainRecipe(const Network& network);

}  // namespace arenascope::tiling
