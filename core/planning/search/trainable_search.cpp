#include "core/planning/search/trainable_search.h"

#include <algorithm>

#include "core/ir/training_graph.h"
#include "core/planning/budget/banks.h"
#include "core/planning/budget/demand.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/trained_weights.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Bounds the depth of the recursion. A dive could not decide on more operators within its plans anyway.
constexpr std::size_t mostCandidates = 256;
/// Each try costs a whole plan, whose time grows with the graph. This keeps a dive to about a second.
constexpr std::int64_t plannedOperatorsPerDive = 40'000;
/// The limits of that for a very large graph, which should still try something, and for a tiny one.
constexpr std::int64_t leastPlansPerDive = 8;
constexpr std::int64_t mostPlansPerDive = 1000;

/// A plan whose frozen part streams takes about so many times as long.
constexpr std::int64_t costOfStreaming = 16;

class TrainableSearch {
public:
    TrainableSearch(const ModelPtr& model, const PlanOptions& options, std::int64_t toBeat,
                    std::stop_token stop)
        : model_(model),
          graph_(model->graphs[entryGraph(*model, options.shapes.signature)]),
          options_(options),
          stop_(std::move(stop)),
          bestWeights_(toBeat) {}

    /// It dives twice, because each order of the candidates has a weakness. Starting with the last operators
    /// may spend the budget on small ones. Starting with the largest may pick an early operator, for which
    /// many activations must be kept.
    PlanPtr run() {
        collectCandidates();
        if (!dive()) {
            std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::mostWeights);
            dive();
        }
        return best_;
    }

private:
    struct Candidate {
        OperatorIndex op;
        std::vector<std::pair<TrainedPart, std::int64_t>> parts;  ///< With their weights, the most first.
        std::int64_t mostWeights = 0;
    };

    void renewWork() {
        plansLeft_ = std::clamp<std::int64_t>(plannedOperatorsPerDive / std::ssize(graph_.operators) /
                                                  (traitsOf(options_).generatesCode ? costOfStreaming : 1),
                                              leastPlansPerDive, mostPlansPerDive);
    }

    [[nodiscard]] bool exhausted() const { return plansLeft_ <= 0 || stop_.stop_requested(); }

    /// Finds the parts of each operator that fit when nothing else is trained, starting with the last
    /// operator.
    void collectCandidates() {
        renewWork();
        const TrainableOps allowed = weightedOperators(*model_, options_);
        for (auto entry = allowed.rbegin(); entry != allowed.rend(); ++entry) {
            if (exhausted() || candidates_.size() == mostCandidates) {
                break;
            }
            const auto [op, given] = *entry;
            const TrainedPart half = given == TrainedPart::Lower ? given : TrainedPart::Upper;
            const std::int64_t limit = trainedWeightCount(graph_, {{op, given}});
            Candidate candidate{op};
            for (const TrainedPart part : {TrainedPart::Bias, half, TrainedPart::All}) {
                const std::int64_t weights = trainedWeightCount(graph_, {{op, part}});
                if (weights > candidate.mostWeights && weights <= limit && mayFit({{op, part}})) {
                    candidate.parts.emplace(candidate.parts.begin(), part, weights);
                    candidate.mostWeights = weights;
                }
            }
            if (candidate.mostWeights > 0) {
                candidates_.push_back(std::move(candidate));
            }
        }
    }

    /// True if it went through the whole tree.
    bool dive() {
        renewWork();
        std::int64_t undecided = 0;
        for (const Candidate& candidate : candidates_) {
            undecided += candidate.mostWeights;
        }
        branch(0, 0, undecided);
        return plansLeft_ > 0;
    }

    void branch(std::size_t position, std::int64_t weights, std::int64_t undecided) {
        if (weights + undecided <= bestWeights_) {
            return;
        }
        if (position == candidates_.size() || exhausted()) {
            accept();
            return;
        }
        const Candidate& candidate = candidates_[position];
        undecided -= candidate.mostWeights;
        for (const auto& [part, added] : candidate.parts) {
            chosen_[candidate.op] = part;
            if (!exhausted() && weights + added + undecided > bestWeights_ && mayFit(chosen_)) {
                branch(position + 1, weights + added, undecided);
            }
        }
        chosen_.erase(candidate.op);
        branch(position + 1, weights, undecided);
    }

    /// The optimal planner is too slow to run for every try. Its lower bound is used here instead, and
    /// `accept` makes the real plan.
    bool mayFit(const TrainableOps& operators) {
        --plansLeft_;
        PlanOptions options = options_;
        options.training.trainableOps = operators;
        options.training.recompute = false;
        const bool byBound = options.runtime.planner == Planner::Optimal;
        options.runtime.planner = byBound ? Planner::Bump : options.runtime.planner;
        const PlanPtr plan = tryPlan(model_, options, stop_);
        return plan && !plan->hasErrors() &&
               plan->requiredBytes + demandOf(*plan).uncertainty -
                       (byBound ? plan->totalBytes - plan->lowerBound : 0_B) <=
                   largestBlock(options.budget).value_or(0_B);
    }

    void accept() {
        const std::int64_t weights = trainedWeightCount(graph_, chosen_);
        if (weights <= bestWeights_ || stop_.stop_requested()) {
            return;
        }
        PlanOptions options = options_;
        options.training.trainableOps = chosen_;
        if (const PlanPtr plan = tryPlan(model_, options, stop_); plan && fitsBudget(*plan)) {
            best_ = plan;
            bestWeights_ = weights;
        }
    }

    const ModelPtr& model_;
    const Graph& graph_;
    const PlanOptions& options_;
    std::stop_token stop_;
    std::vector<Candidate> candidates_;
    TrainableOps chosen_;
    std::int64_t plansLeft_ = 0;
    std::int64_t bestWeights_;
    PlanPtr best_;
};

}  // namespace

std::int64_t trainedWeightCount(const Graph& graph, const TrainableOps& operators) {
    std::map<TensorIndex, std::int64_t> counts;
    for (const auto& [index, part] : operators) {
        const Operator& op = graph.operators[index];
        for (const std::size_t slot : trainedSlots(graph, op, part)) {
            const Tensor& tensor = graph.tensors[op.inputs[slot]];
            counts[op.inputs[slot]] =
                trainedBytes(tensor, slot, part).value * 8 / std::max(bitsOf(tensor.type), 1);
        }
    }
    std::int64_t total = 0;
    for (const auto& [tensor, count] : counts) {
        total += count;
    }
    return total;
}

TrainableOps weightedOperators(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    const Graph& graph = model.graphs[entry];
    TrainableOps operators = listedOperators(model, entry, options.training.trainLayers.value_or(0),
                                             options.training.trainableOps);
    std::erase_if(operators, [&](const auto& listed) {
        return trainedSlots(graph, graph.operators[listed.first], listed.second).empty();
    });
    return operators;
}

PlanPtr planMostWeights(const ModelPtr& model, const PlanOptions& options, std::int64_t toBeat,
                        const std::stop_token& stop) {
    return weightedOperators(*model, options).empty() ? nullptr
                                                      : TrainableSearch(model, options, toBeat, stop).run();
}

}  // namespace arenascope
