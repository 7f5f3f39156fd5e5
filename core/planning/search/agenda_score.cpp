#include "core/planning/search/agenda_score.h"

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/planning/runtimes/ideal/work.h"

namespace arenascope {
namespace {

/// The pressure sums the 16th power of each step's bytes, so a step 5 % below the peak counts less than half
/// as much as the peak. A higher power would overflow a double on the largest sizes.
constexpr int squaringsForPressure = 4;

}  // namespace

AgendaScorer::AgendaScorer(const TrainingAgenda& agenda, bool gradientsAreHeld) : agenda_(agenda) {
    const Graph& graph = agenda.training.graph;
    for (const OperatorIndex op : graph.operators.indexes()) {
        const OperatorRule* rule = ruleFor(graph.operators[op].code);
        const bool worksInPlace =
            rule != nullptr && (rule->sharing == Sharing::View || rule->sharing == Sharing::Elementwise);
        const auto add = [&](std::vector<Touch>& touches, const std::vector<AgendaUse>& uses, Port taken) {
            for (const AgendaUse& use : uses) {
                const Tensor& tensor = graph.tensors[use.tensor];
                if (tensor.isConstant() ? use.kind == AgendaUse::Gradient && !gradientsAreHeld
                                        : !tensor.variable && !tensor.dynamic) {
                    // A weight's gradient is taken to last for its step, which holds unless the weight is
                    // shared.
                    touches.push_back(
                        {static_cast<std::size_t>(use.tensor.value) * AgendaUse::kinds + use.kind,
                         agenda.sizeOf(use), use.access == Access::Write || tensor.isConstant(),
                         worksInPlace && use.port == taken});
                }
            }
        };
        OperatorSteps& steps =
            operators_.emplace_back(OperatorSteps{.work = workOf(graph, graph.operators[op])});
        add(steps.again, agenda.uses[op].forward, Port::Input);
        for (const std::size_t variant : {0, 1}) {
            const TrainingAgenda::Uses& uses =
                agenda.usesOf(op, variant == 1 ? Recomputed::Often : Recomputed::Never);
            steps.first.at(variant) = steps.again;
            add(steps.first.at(variant), uses.notes, Port::Input);
            add(steps.backward.at(variant), uses.backward, Port::OutputGradient);
        }
    }
}

Bytes AgendaScorer::resultBytes(OperatorIndex op) const {
    Bytes size;
    for (const Touch& touch : operators_[op].again) {
        size += touch.isMade ? touch.size : 0_B;
    }
    return size;
}

// This goes from the last step to the first. Bytes then become live when they are first seen to be used, and
// stop being live at the step that makes them.
AgendaScorer::Score AgendaScorer::scoreOf(const RecomputedOperators& recomputed) const {
    Score score;
    std::vector<std::uint8_t> isLive(agenda_.training.graph.tensors.size() * AgendaUse::kinds);
    Bytes live;
    const auto stepBackOver = [&](const std::vector<Touch>& touches) {
        Bytes dying;
        for (const Touch& touch : touches) {
            if (std::exchange(isLive[touch.held], 1) == 0) {
                live += touch.size;
                dying = touch.mayBeTaken ? std::max(dying, touch.size) : dying;
            }
        }
        Bytes during = live;
        for (const Touch& touch : touches) {
            if (touch.isMade && std::exchange(isLive[touch.held], 0) == 1) {
                live -= touch.size;
                during -= touch.size == dying ? std::exchange(dying, 0_B) : 0_B;
            }
        }
        score.peak = std::max(score.peak, during);
        auto power = static_cast<double>(during.value);
        for (int squarings = 0; squarings < squaringsForPressure; ++squarings) {
            power *= power;
        }
        score.pressure += power;
    };
    const auto variantOf = [&](OperatorIndex op) -> std::size_t {
        return stateIn(recomputed, op) == Recomputed::Often ? 1 : 0;
    };
    const std::vector<AgendaItem> items = agenda_.itemsWith(recomputed);
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        const OperatorSteps& steps = operators_[item->op];
        score.extraWork += item->isBackward ? 0 : steps.work;
        stepBackOver(item->isBackward ? steps.backward.at(variantOf(item->op)) : steps.again);
    }
    stepBackOver(operators_[agenda_.training.lossOperator].backward.front());
    for (OperatorIndex op = agenda_.training.lossOperator - 1; op >= agenda_.firstWhole; op = op - 1) {
        stepBackOver(operators_[op].first.at(variantOf(op)));
    }
    score.steps = std::ssize(items);
    return score;
}

}  // namespace arenascope
