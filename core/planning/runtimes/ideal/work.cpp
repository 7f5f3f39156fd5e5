#include "core/planning/runtimes/ideal/work.h"

#include <algorithm>
#include <set>

#include "core/ir/operator_rules.h"

namespace arenascope {

std::int32_t roundsOf(const PlanOptions& options) {
    return options.training.microBatch ? options.shapes.batch.value_or(1) / *options.training.microBatch : 1;
}

double workOf(const Graph& graph, const Operator& op) {
    const OperatorRule* rule = ruleFor(op.code);
    std::int64_t work =
        rule != nullptr && rule->multiplyAdds != nullptr ? rule->multiplyAdds(operandsOf(graph, op)) : 0;
    for (const TensorIndex output : op.outputs) {
        work = std::max(work, output.valid() ? graph.tensors[output].elements() : 0);
    }
    return static_cast<double>(work);
}

Recomputation recomputationIn(const Schedule& schedule) {
    Recomputation found;
    double needed = 0;
    double extra = 0;
    std::set<OperatorIndex> recomputed;
    for (const StepIndex index : schedule.routines[schedule.passes.front()].steps) {
        const Step& step = schedule.steps[index];
        if (!step.op.valid() || step.phase == Phase::Update) {
            continue;
        }
        const Graph& graph = schedule.model->graphs[step.graph];
        const double work = workOf(graph, graph.operators[step.op]);
        if (step.phase == Phase::Recompute) {
            recomputed.insert(step.op);
            extra += work;
            continue;
        }
        // The gradient of the input and that of the weights each cost one forward.
        const auto products = std::ranges::count_if(step.operands, [](const Operand& operand) {
            return operand.port == Port::InputGradient && operand.slot < 2;
        });
        needed += step.phase == Phase::Backward ? work * static_cast<double>(products) : work;
    }
    found.operators = std::ssize(recomputed);
    found.extraWork = needed > 0 ? extra / needed : 0;
    return found;
}

std::string recomputationNote(const Schedule& schedule) {
    const Recomputation recomputation = recomputationIn(schedule);
    if (recomputation.operators == 0) {
        return "nothing is recomputed: it is not needed for the budget, or would not lower the peak";
    }
    return fmt::format("the backward pass recomputes {}: the same result for {} more multiply-adds",
                       counted(recomputation.operators, "operator"), fractionText(recomputation.extraWork));
}

std::string microBatchNote(const Schedule& schedule) {
    const std::int32_t samples = schedule.options.training.microBatch.value_or(1);
    const std::int32_t rounds = roundsOf(schedule.options);
    Bytes gradients;
    for (const Buffer& buffer : schedule.buffers) {
        gradients += buffer.role == Role::Gradient ? buffer.size : 0_B;
    }
    return fmt::format(
        "the batch goes through in {} passes of {}: the same multiply-adds in {} times as many kernel calls, "
        "and {} of gradients stay alive until the update",
        rounds, counted(samples, "sample"), rounds, roundedSize(gradients));
}

}  // namespace arenascope
