#include "core/rewrite/verify.h"

#include <algorithm>
#include <cmath>

#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Sums that are taken in another order differ in about the last two of a float's seven digits.
constexpr double floatRounding = 1e-5;

/// The outputs on seeded random inputs, run after run.
std::vector<Array> checkedOutputs(const PlanPtr& plan, int runs) {
    const Schedule& schedule = plan->schedule;
    Execution execution(plan, {.check = true});
    std::vector<Array> outputs;
    for (int run = 0; run < runs; ++run) {
        execution.run();
        if (!execution.faults().empty()) {
            throw RunError(execution.faults().front().message);
        }
        for (std::size_t index = 0; index < schedule.model->graphs[schedule.entry].outputs.size(); ++index) {
            outputs.push_back(execution.output(index));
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

}  // namespace

PlanPtr trustedPlanOf(const ModelPtr& model, const PlanOptions& options) {
    return planWithoutAdvice(model, {.shapes = options.shapes, .runtime = {.name = Runtime::Ideal}});
}

Verification verifyRewrite(const ModelPtr& original, const PlanPtr& rewritten, Agreement agreement) {
    // State that a plan damages shows only in the next run.
    const int runs = std::ranges::count(rewritten->schedule.buffers, Role::State, &Buffer::role) > 0 ? 2 : 1;
    std::vector<Array> expected;
    try {
        expected = checkedOutputs(trustedPlanOf(original, rewritten->schedule.options), runs);
    } catch (const std::runtime_error& error) {
        return {.text = fmt::format("The new plan passed the checker, but the model was not run: {}",
                                    printable(error.what()))};
    }
    const std::vector<Array> outputs = checkedOutputs(rewritten, runs);
    const bool identical = outputs == expected;
    if (!identical &&
        (agreement == Agreement::Identical || !std::ranges::equal(expected, outputs, agreeToRounding))) {
        throw RunError(fmt::format("{}: the optimized model gives other outputs, so nothing was written",
                                   original->name));
    }
    return {.ran = true,
            .text = fmt::format("The new model was read back and run inside its plan: the outputs {}, and no "
                                "live byte was overwritten.",
                                identical ? "are identical" : "agree to rounding")};
}

}  // namespace arenascope
