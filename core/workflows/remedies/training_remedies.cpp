#include <algorithm>

#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/trainable_search.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {
namespace {

constexpr const char* inCompiledProgram = ", compiled to C";

/// Rising, without the number itself.
std::vector<std::int32_t> properDivisors(std::int32_t number) {
    std::vector<std::int32_t> divisors;
    for (std::int32_t divisor = 1; divisor <= number / divisor; ++divisor) {
        if (number % divisor == 0) {
            divisors.insert(divisors.end(), {divisor, number / divisor});
        }
    }
    std::ranges::sort(divisors);
    divisors.erase(std::ranges::unique(divisors).begin(), divisors.end());
    divisors.pop_back();
    return divisors;
}

/// Recomputation and micro-batches change neither the losses nor the weights.
void proposeSameResult(RemedyList& list) {
    PlanOptions flexible =
        onRuntime(list.options(), traitsOf(list.options()).ships ? Runtime::Compiled : Runtime::Ideal);
    PlanPtr plain = list.plan(flexible);
    if (!plain) {
        flexible = onRuntime(list.options(), Runtime::Ideal);
        plain = list.plan(flexible);
    }
    const bool switches = flexible.runtime.name != list.options().runtime.name;
    if (switches && plain && fitsBudget(*plain)) {
        return;
    }
    const auto offer = [&](const PlanPtr& plan) {
        if (!plan) {
            return false;
        }
        const PlanOptions& options = plan->schedule.options;
        const Recomputation again = recomputationIn(plan->schedule);
        const std::string samples = counted(options.training.microBatch.value_or(1), "sample");
        Proposal proposal{fmt::format("Take {} at a time", samples), "same result, more kernel calls",
                          switches ? Sacrifice::AnotherRuntime : Sacrifice::Work, again.extraWork};
        if (again.operators > 0) {
            proposal.title =
                fmt::format("Recompute {}{}", counted(again.operators, "operator"),
                            options.training.microBatch ? fmt::format(", {} at a time", samples) : "");
            proposal.cost = fmt::format("same result, {} more work", fractionText(again.extraWork));
        } else if (!options.training.microBatch) {
            return false;
        }
        proposal.title += !switches ? "" : traitsOf(flexible).ships ? inCompiledProgram : " (ideal)";
        list.offer(proposal, plan);
        return fitsBudget(*plan);
    };
    const std::vector<std::int32_t> sizes = properDivisors(flexible.shapes.batch.value_or(1));
    const bool microBatchesFit = offer(list.lastThatFits(sizes.size(), [&](std::size_t index) {
        PlanOptions options = flexible;
        options.training.microBatch = sizes[index];
        return options;
    }));
    PlanOptions recomputing = flexible;
    recomputing.training.recompute = true;
    if (!offer(list.plan(recomputing)) && !microBatchesFit && !sizes.empty()) {
        recomputing.training.microBatch = 1;
        offer(list.plan(recomputing));
    }
}

/// Remedies that train less than `base` does. `also` says what `base` has given up already.
class FewerWeights {
public:
    FewerWeights(RemedyList& list, PlanOptions base, std::string also)
        : list_(list),
          base_(std::move(base)),
          also_(std::move(also)),
          graph_(list.model()->graphs[entryGraph(*list.model(), base_.shapes.signature)]),
          operators_(weightedOperators(*list.model(), base_)) {}

    void propose() {
        if (operators_.empty()) {
            return;
        }
        const std::int64_t inLastOperators = proposeLastOperators();
        if (!traitsOf(runtimeFor(*list_.model(), base_)).trainsParts) {
            return;
        }
        PlanOptions biases = base_;
        biases.training.trainableOps = operators_;
        for (auto& [op, part] : biases.training.trainableOps) {
            part = TrainedPart::Bias;
        }
        biases.training.trainableOps = weightedOperators(*list_.model(), biases);
        const bool hasBiases = !biases.training.trainableOps.empty();
        const std::int64_t inBiases = hasBiases ? offer("Train biases only", list_.plan(biases)) : 0;
        const std::int64_t toBeat = std::max(inLastOperators, inBiases);
        if (const PlanPtr best = base_.budget.limitsRam()
                                     ? planMostWeights(list_.model(), base_, toBeat, list_.stop())
                                     : nullptr) {
            offer(fmt::format("Train {}", counted(std::ssize(best->schedule.options.training.trainableOps),
                                                  "chosen operator")),
                  best);
        } else if (base_.budget.limitsRam() && toBeat == 0 && hasBiases) {
            biases.training.trainableOps = {*biases.training.trainableOps.rbegin()};
            offer("Train the last bias only", list_.plan(biases));
        }
    }

private:
    std::int64_t proposeLastOperators() {
        const std::vector<std::pair<OperatorIndex, TrainedPart>> lastFirst(operators_.rbegin(),
                                                                           operators_.rend());
        const PlanPtr plan = list_.lastThatFits(lastFirst.size() - 1, [&](std::size_t index) {
            PlanOptions options = base_;
            const OperatorIndex first = lastFirst[index].first;
            if (options.training.trainableOps.empty()) {
                options.training.trainLayers = graph_.operators.nextIndex().value - first.value;
            }
            std::erase_if(options.training.trainableOps,
                          [&](const auto& listed) { return listed.first < first; });
            return options;
        });
        if (!plan) {
            return 0;
        }
        const OperatorIndex first = weightedOperators(*list_.model(), plan->schedule.options).begin()->first;
        const std::int32_t layers = graph_.operators.nextIndex().value - first.value;
        return offer(
            layers == 1 ? "Train the last operator" : fmt::format("Train the last {} operators", layers),
            plan);
    }

    /// Gives the number of weights that it trains if it fits, else 0.
    std::int64_t offer(const std::string& title, const PlanPtr& plan) {
        if (!plan) {
            return 0;
        }
        const std::int64_t weights =
            trainedWeightCount(graph_, weightedOperators(*list_.model(), plan->schedule.options));
        const double kept = static_cast<double>(weights) / static_cast<double>(std::max<std::int64_t>(
                                                               trainedWeightCount(graph_, operators_), 1));
        list_.offer({.title = title + also_,
                     .cost = fmt::format("keeps {} of the weights trainable", fractionText(kept)),
                     .sacrifice = Sacrifice::Weights,
                     .share = 1 - kept,
                     .choosesOperators = true},
                    plan);
        return fitsBudget(*plan) ? weights : 0;
    }

    RemedyList& list_;
    PlanOptions base_;
    std::string also_;
    const Graph& graph_;
    TrainableOps operators_;
};

/// When no one remedy is enough: SGD and a batch of one together, and then fewer weights as well.
void proposeCombinations(RemedyList& list) {
    PlanOptions lean = list.options();
    std::string also;
    if (lean.training.optimizer == Optimizer::Adam) {
        lean.training.optimizer = Optimizer::Sgd;
        also = " with SGD";
    }
    if (lean.shapes.batch > 1 && !traitsOf(runtimeFor(*list.model(), lean)).samplesOneByOne) {
        lean.shapes.batch = 1;
        lean.training.microBatch.reset();
        also += also.empty() ? " with a batch of 1" : " and a batch of 1";
    }
    if (!also.empty()) {
        list.offer({"Train" + also, "noisier and slower to converge", Sacrifice::Convergence, 1},
                   list.plan(lean));
        if (!list.fitsOnSameRuntime()) {
            FewerWeights(list, lean, "," + also).propose();
        }
    }
    // Only in a generated program do the frozen layers stream.
    if (!list.fitsOnSameRuntime() && !traitsOf(lean).generatesCode) {
        FewerWeights(list, onRuntime(lean, Runtime::Compiled),
                     (also.empty() ? "" : "," + also) + inCompiledProgram)
            .propose();
    }
}

}  // namespace

void proposeTrainingRemedies(RemedyList& list) {
    proposeSameResult(list);
    if (PlanOptions options = list.options(); options.training.optimizer == Optimizer::Adam) {
        options.training.optimizer = Optimizer::Sgd;
        list.offer({"Use SGD instead of Adam", "usually slower to converge", Sacrifice::Convergence},
                   list.plan(options));
    }
    FewerWeights(list, list.options(), "").propose();
    if (list.options().budget.limitsRam() && !list.fitsOnSameRuntime()) {
        proposeCombinations(list);
    }
}

}  // namespace arenascope
