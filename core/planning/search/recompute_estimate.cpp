#include "core/planning/search/recompute_estimate.h"

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/planning/runtimes/ideal/work.h"

namespace arenascope {
namespace {

/// The pressure sums the 16th power of each step's bytes, so a step 5 % below the peak counts less than half
/// as much as the peak. A higher power would overflow a double on the largest sizes.
constexpr int squaringsForPressure = 4;

}  // namespace

RecomputeEstimate::RecomputeEstimate(const TrainingGraph& training, bool gradientsAreHeld)
    : training_(training) {
    const Graph& graph = training.graph;
    for (const Tensor& tensor : graph.tensors) {
        sizes_.push_back(tensor.isConstant() || tensor.variable || tensor.dynamic ? 0_B : tensor.size());
    }
    for (const Operator& op : graph.operators) {
        const OperatorRule* rule = ruleFor(op.code);
        OperatorFacts facts{.work = workOf(graph, op),
                            .inPlace = rule != nullptr && (rule->sharing == Sharing::View ||
                                                           rule->sharing == Sharing::Elementwise)};
        for (const TensorIndex output : op.outputs) {
            facts.made += output.valid() ? sizes_[output] : 0_B;
        }
        operators_.push_back(facts);
    }
    addGradients(gradientsAreHeld);
}

void RecomputeEstimate::addGradients(bool gradientsAreHeld) {
    IndexedVector<TensorIndex, bool> started(sizes_.size());
    Bytes live;
    for (const BackwardOperator& backward : training_.backward) {
        OperatorFacts& facts = operators_[backward.op];
        facts.gradientsBefore = live;
        Bytes ofWeights;
        Bytes saved;
        for (const std::size_t slot : backward.gradients) {
            const TensorIndex input = training_.graph.operators[backward.op].inputs[slot];
            if (training_.graph.tensors[input].isConstant()) {
                ofWeights += gradientsAreHeld ? 0_B : training_.graph.tensors[input].size();
            } else if (!started[input]) {
                started[input] = true;
                live += sizes_[input];
                saved = facts.inPlace && sizes_[input] == facts.made ? facts.made : saved;
            }
        }
        facts.gradientsDuring = live + ofWeights - saved;
        live -= backward.op == training_.lossOperator ? 0_B : facts.made;
    }
}

// This goes from the last step to the first. A value then becomes live when it is first seen to be read, and
// stops being live at the step that makes it.
RecomputeEstimate::Score RecomputeEstimate::scoreOf(const RecomputedOperators& recomputed) const {
    Score score;
    IndexedVector<TensorIndex, bool> isLive(sizes_.size());
    Bytes live;
    const auto stepBackOver = [&](const AgendaItem& item, Bytes gradients) {
        const OperatorFacts& facts = operators_[item.op];
        Bytes saved;
        forEachValueRead(training_, item, [&](TensorIndex tensor) {
            if (!isLive[tensor]) {
                isLive[tensor] = true;
                live += sizes_[tensor];
                saved = facts.inPlace && sizes_[tensor] == facts.made ? facts.made : saved;
            }
        });
        if (item.backward == nullptr) {
            for (const TensorIndex output : training_.graph.operators[item.op].outputs) {
                if (output.valid() && isLive[output]) {
                    isLive[output] = false;
                    live -= sizes_[output];
                }
            }
        }
        const Bytes during = live + gradients + (item.backward == nullptr ? facts.made - saved : 0_B);
        score.peak = std::max(score.peak, during);
        auto power = static_cast<double>(during.value);
        for (int squarings = 0; squarings < squaringsForPressure; ++squarings) {
            power *= power;
        }
        score.pressure += power;
    };

    const std::vector<AgendaItem> agenda = backwardAgenda(training_, recomputed);
    Bytes waitingGradients;
    for (std::size_t position = agenda.size(); position-- > 0;) {
        const AgendaItem& item = agenda[position];
        if (item.backward != nullptr) {
            waitingGradients = operators_[item.op].gradientsBefore;
            stepBackOver(item, operators_[item.op].gradientsDuring);
        } else {
            score.extraWork += operators_[item.op].work;
            stepBackOver(item, waitingGradients);
        }
    }
    for (OperatorIndex op = training_.lossOperator; op.valid(); op = op - 1) {
        stepBackOver({op}, operators_[op].gradientsDuring * (op == training_.lossOperator ? 1 : 0));
    }
    return score;
}

}  // namespace arenascope
