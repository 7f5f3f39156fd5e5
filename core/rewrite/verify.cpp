#include "core/rewrite/verify.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/execution/execution.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Sums that are taken in another order differ in about the last two of a float's seven digits.
constexpr double floatRounding = 1e-5;

const Tensor& endOf(const Schedule& schedule, std::vector<TensorIndex> Graph::*ends, std::size_t index) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    return graph.tensors[(graph.*ends).at(index)];
}

/// The outputs on seeded random inputs, run after run. Where `other`, the schedule that is compared with, has
/// another type at an end, both get the same real values and give floats.
std::vector<Array> checkedOutputs(const PlanPtr& plan, const Schedule& other, int runs) {
    const Schedule& schedule = plan->schedule;
    Execution execution(plan, {.check = true});
    std::mt19937 random(1);
    for (std::size_t index = 0; index < schedule.model->graphs[schedule.entry].inputs.size(); ++index) {
        const Tensor& own = endOf(schedule, &Graph::inputs, index);
        if (const Tensor& theirs = endOf(other, &Graph::inputs, index); own.type != theirs.type) {
            const Tensor& quantized = isFloating(own.type) ? theirs : own;
            std::vector<std::byte> stored(quantized.size().count());
            std::ranges::generate(stored, [&] { return static_cast<std::byte>(random()); });
            execution.setInput(index, isFloating(own.type)
                                          ? arrayOf(own.type, own.shape, realValues(quantized, stored)).data
                                          : stored);
        }
    }
    std::vector<Array> outputs;
    for (int run = 0; run < runs; ++run) {
        execution.run();
        if (!execution.faults().empty()) {
            throw RunError(execution.faults().front().message);
        }
        for (std::size_t index = 0; index < schedule.model->graphs[schedule.entry].outputs.size(); ++index) {
            Array& output = outputs.emplace_back(execution.output(index));
            if (const Tensor& own = endOf(schedule, &Graph::outputs, index);
                own.type != endOf(other, &Graph::outputs, index).type) {
                output = arrayOf(ElementType::Float32, output.shape, realValues(own, output.data));
            }
        }
    }
    return outputs;
}

bool agreeToRounding(const Array& one, const Array& other) {
    const auto close = [](double left, double right) {
        return std::abs(left - right) <= floatRounding * (1 + std::abs(left));
    };
    return one == other ||
           (isFloating(one.type) && std::ranges::equal(storedValues(one.type, one.data),
                                                       storedValues(other.type, other.data), close));
}

/// Whether the graph quantises floats that it has computed, so that a rounding can tip an integer.
bool quantisesOwnFloats(const Graph& graph) {
    return std::ranges::any_of(graph.operators, [&](const Operator& op) {
        return op.code == OpCode::QUANTIZE && isFloating(graph.tensors[op.inputs[0]].type) &&
               std::ranges::count(graph.inputs, op.inputs[0]) == 0;
    });
}

bool agreeToRoundingOfSums(const Array& one, const Array& other, bool integersMayTip) {
    const std::vector<double> expected = storedValues(one.type, one.data);
    double largest = 0;
    for (const double value : expected) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    constexpr double roundingOfSums = 1e-3;
    constexpr double tippedSteps = 3;
    const double tolerance = integersMayTip         ? (isFloating(one.type) ? largest / 32 : tippedSteps)
                             : isFloating(one.type) ? roundingOfSums * largest + floatRounding
                                                    : 0;
    return std::ranges::equal(expected, storedValues(other.type, other.data), [&](double left, double right) {
        return left == right || std::abs(left - right) <= tolerance ||
               (std::isnan(left) && std::isnan(right));
    });
}

/// The loss, and then what one step at rate 1 shows of every gradient: Adam's first moment, or SGD's change.
std::vector<double> firstStepOf(const PlanPtr& plan) {
    Execution execution(plan, {.check = true, .hyperparameters = {.learningRate = 1}});
    std::vector<double> values{0};
    for (const Execution::Trainable& trained : execution.trainables()) {
        const std::span<float> shown = trained.firstMoment.empty() ? trained.weights : trained.firstMoment;
        values.insert(values.end(), shown.begin(), shown.end());
    }
    execution.train();
    if (!execution.faults().empty()) {
        throw RunError(execution.faults().front().message);
    }
    values.front() = execution.loss();
    for (auto value = values.begin() + 1; const Execution::Trainable& trained : execution.trainables()) {
        for (const float now : trained.firstMoment.empty() ? trained.weights : trained.firstMoment) {
            *value++ -= now;
        }
    }
    return values;
}

}  // namespace

Verification verifyTraining(const ModelPtr& original, const PlanPtr& program) {
    const PlanOptions& options = program->schedule.options;
    PlanOptions plain;
    plain.shapes = options.shapes;
    plain.runtime.name = Runtime::Ideal;
    plain.training = options.training;
    plain.training.recompute = false;
    plain.training.recomputeFor.reset();
    const std::vector<double> expected = firstStepOf(planWithoutAdvice(original, plain));
    const std::vector<double> found = firstStepOf(program);
    double squares = 0;
    double errors = 0;
    for (std::size_t at = 1; at < expected.size(); ++at) {
        squares += std::pow(expected[at], 2);
        errors += std::pow(expected[at] - found.at(at), 2);
    }
    // A rounding can tip a ReLU or a maximum, and so a few gradients, but not the whole.
    constexpr double share = 0.02;
    if (std::sqrt(errors) > share * std::sqrt(squares) + floatRounding ||
        std::abs(expected[0] - found[0]) > share * std::abs(expected[0]) + floatRounding ||
        std::isfinite(errors) != std::isfinite(squares)) {
        throw RunError(
            fmt::format("{}: the program trains to other weights, so nothing was written", original->name));
    }
    return {.ran = true,
            .text =
                "The program's steps were run with the portable kernels inside its plan: the loss and the "
                "gradients agree to rounding, and no live byte was overwritten."};
}

PlanPtr trustedPlanOf(const ModelPtr& model, const PlanOptions& options) {
    return planWithoutAdvice(model, {.shapes = options.shapes, .runtime = {.name = Runtime::Ideal}});
}

Verification verifyRewrite(const ModelPtr& original, const PlanPtr& rewritten, Agreement agreement) {
    // State that a plan damages shows only in the next run.
    const int runs = std::ranges::count(rewritten->schedule.buffers, Role::State, &Buffer::role) > 0 ? 2 : 1;
    PlanPtr trusted;
    std::vector<Array> expected;
    try {
        trusted = trustedPlanOf(original, rewritten->schedule.options);
        expected = checkedOutputs(trusted, rewritten->schedule, runs);
    } catch (const std::runtime_error& error) {
        return {.text = fmt::format("The new plan passed the checker, but the model was not run: {}",
                                    printable(error.what()))};
    }
    const std::vector<Array> outputs = checkedOutputs(rewritten, trusted->schedule, runs);
    const bool identical = outputs == expected;
    const bool integersMayTip = quantisesOwnFloats(trusted->schedule.model->graphs[trusted->schedule.entry]);
    const auto agree = [&](const Array& one, const Array& other) {
        return agreement == Agreement::ToRoundingOfSums ? agreeToRoundingOfSums(one, other, integersMayTip)
                                                        : agreeToRounding(one, other);
    };
    const bool isProgram = traitsOf(rewritten->schedule.options).generatesCode;
    if (!identical && (agreement == Agreement::Identical || !std::ranges::equal(expected, outputs, agree))) {
        throw RunError(fmt::format("{}: the {} gives other outputs, so nothing was written", original->name,
                                   isProgram ? "program" : "optimized model"));
    }
    return {.ran = true,
            .text = fmt::format("{} inside its plan: the outputs {}, and no live byte was overwritten.",
                                isProgram ? "The program's steps were run with the portable kernels"
                                          : "The new model was read back and run",
                                identical ? "are identical" : "agree to rounding")};
}

}  // namespace arenascope
