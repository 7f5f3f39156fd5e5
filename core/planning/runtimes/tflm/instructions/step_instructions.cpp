#include "core/planning/runtimes/tflm/instructions/step_instructions.h"

#include "core/planning/instructions/loop_rounds.h"
#include "core/planning/runtimes/tflm/instructions/copies.h"
#include "core/planning/runtimes/tflm/instructions/operator_instructions.h"

namespace arenascope::tflm {

namespace {

/// Weeks on any microcontroller, and still exact in a saved plan.
constexpr double mostInstructions = 1e15;

class StepEstimator {
public:
    StepEstimator(const Schedule& schedule, const ModelNeeds& needs)
        : schedule_(schedule), needs_(needs), calls_(schedule.steps.size()) {
        std::ranges::fill(calls_, 1);
    }

    /// Callers come before the steps that they call, so the steps must be asked for in their order.
    std::optional<double> instructionsAt(StepIndex index) {
        const Step& step = schedule_.steps[index];
        const Operator* op = schedule_.operatorOf(step);
        if (op == nullptr || calls_[index] == 0) {
            return 0;
        }
        const auto own = instructionsOf(operandsOf(schedule_.model->graphs[step.graph], *op), needs_.device);
        if (!own) {
            return std::nullopt;
        }
        auto instructions = static_cast<double>(*own);
        if (op->code == OpCode::CALL_ONCE) {
            repeat(step.children.front(), 0);
        } else if (op->code == OpCode::DYNAMIC_UPDATE_SLICE && !op->inputs.empty()) {
            instructions += copying({step.graph, op->inputs.front()}, {step.graph, op->outputs.front()});
        } else if (op->code == OpCode::WHILE) {
            const auto rounds = countedRounds(*schedule_.model, step.graph, *op);
            if (!rounds) {
                return std::nullopt;
            }
            repeat(step.children.front(), *rounds + 1);
            repeat(step.children.back(), *rounds);
            instructions += static_cast<double>(*rounds + 1) * ofRound(step.graph, *op);
        }
        return calls_[index] * instructions;
    }

private:
    struct TensorInGraph {
        GraphIndex graph;
        TensorIndex tensor;
    };

    void repeat(RoutineIndex routine, std::int64_t times) {
        const auto& steps = schedule_.routines[routine].steps;
        for (StepIndex step = steps.first; step < steps.past; step = step + 1) {
            calls_[step] *= static_cast<double>(times);
        }
    }

    /// The runtime skips a copy between tensors that an offline plan has given the same bytes.
    [[nodiscard]] double copying(TensorInGraph from, TensorInGraph to) const {
        if (!from.tensor.valid() || !to.tensor.valid()) {
            return 0;
        }
        const auto offsetOf = [&](TensorInGraph at) {
            return needs_.graphs[at.graph].tensors[at.tensor].offlineOffset;
        };
        Tally tally(needs_.device.simd, 1_B);
        if (!offsetOf(from) || offsetOf(from) != offsetOf(to)) {
            tallyMemcpy(tally, 1, bytesOf(&schedule_.model->graphs[to.graph].tensors[to.tensor]));
        }
        return static_cast<double>(tally.total());
    }

    /// Each loop value goes from the operator's output to the body, back, and to the condition.
    [[nodiscard]] double ofRound(GraphIndex graph, const Operator& loop) const {
        const GraphIndex condition = loop.options.firstChild;
        const GraphIndex body = loop.options.secondChild;
        Tally tally(needs_.device.simd, 1_B);
        tally.add(1, {260, 260});
        tally.add(std::ssize(loop.outputs), {585, 555});
        auto instructions = static_cast<double>(tally.total());
        const auto addCopies = [&](GraphIndex called, std::vector<TensorIndex> Graph::*end) {
            const std::vector<TensorIndex>& values = schedule_.model->graphs[called].*end;
            for (std::size_t value = 0; value < std::min(values.size(), loop.outputs.size()); ++value) {
                instructions += copying({graph, loop.outputs[value]}, {called, values[value]});
            }
        };
        addCopies(body, &Graph::inputs);
        addCopies(body, &Graph::outputs);
        addCopies(condition, &Graph::inputs);
        return instructions;
    }

    const Schedule& schedule_;
    const ModelNeeds& needs_;
    IndexedVector<StepIndex, double> calls_;  ///< Of each step in one run.
};

}  // namespace

void estimateInstructions(Schedule& schedule, const ModelNeeds& needs) {
    if (!hasMeasuredKernels(needs.device)) {
        return;
    }
    StepEstimator estimator(schedule, needs);
    IndexedVector<StepIndex, std::int64_t> estimates;
    double total = 0;
    for (const StepIndex step : schedule.steps.indexes()) {
        const std::optional<double> instructions = estimator.instructionsAt(step);
        total += instructions.value_or(0);
        if (!instructions || !(total < mostInstructions)) {
            return;
        }
        estimates.add(static_cast<std::int64_t>(*instructions));
    }
    for (const StepIndex step : schedule.steps.indexes()) {
        schedule.steps[step].instructions = estimates[step];
    }
}

}  // namespace arenascope::tflm
