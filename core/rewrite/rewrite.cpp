#include "core/rewrite/rewrite.h"

#include <cmath>

#include "core/base/numbers.h"
#include "core/ir/operator_rules.h"
#include "core/planning/budget/demand.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/tflm/kernels/kernel_code.h"

namespace arenascope {

namespace {

RewriteCosts ownCostsOf(const Plan& plan, std::int32_t rounds) {
    RewriteCosts costs{.arena = plan.requiredBytes,
                       .file = plan.schedule.model->fileBytes(),
                       .instructions = instructionsOf(plan.schedule)};
    for (const Graph& graph : plan.schedule.model->graphs) {
        costs.operators += std::ssize(graph.operators);
        const std::int64_t runs = &graph == &plan.schedule.model->graphs.back() ? rounds : 1;
        for (const Operator& op : graph.operators) {
            const Operands operands = operandsOf(graph, op);
            if (const OperatorRule* rule = ruleFor(op.code);
                rule != nullptr && rule->multiplyAdds != nullptr) {
                costs.multiplyAdds += runs * rule->multiplyAdds(operands);
            }
            if (op.code == OpCode::SLICE || op.code == OpCode::PAD || op.code == OpCode::CONCATENATION ||
                op.code == OpCode::GATHER) {
                costs.copied += operands.output().size() * runs;
            } else if (op.code == OpCode::SPLIT_V) {
                costs.copied += operands.input().size();
            }
        }
    }
    return costs;
}

}  // namespace

RewriteCosts costsOf(const Rewrite& rewrite, const Plan& original) {
    RewriteCosts costs = ownCostsOf(*rewrite.plan, rewrite.rounds);
    const std::int64_t before = ownCostsOf(original, 1).multiplyAdds;
    costs.extraWork = static_cast<double>(costs.multiplyAdds - before) /
                      static_cast<double>(std::max<std::int64_t>(before, 1));
    if (const std::int64_t time = instructionsOf(original.schedule); time > 0 && costs.instructions > 0) {
        costs.extraTime = static_cast<double>(costs.instructions - time) / static_cast<double>(time);
    }
    const std::set<std::string> oldTypes = original.schedule.model->operatorTypes();
    const std::set<std::string> newTypes = rewrite.model->operatorTypes();
    std::ranges::set_difference(newTypes, oldTypes, std::back_inserter(costs.addedOperators));
    costs.addedCode = addedCodeOf(oldTypes, newTypes, original.schedule.options);
    return costs;
}

Bytes addedCodeOf(const std::set<std::string>& before, const std::set<std::string>& after,
                  const PlanOptions& options) {
    return traitsOf(options).hasKernelLibraries && hasFlash(options)
               ? tflm::addedKernelCode(before, after, options.device.resolved().kernels)
               : 0_B;
}

bool flashHoldsCode(const BudgetOptions& budget, const DeviceOptions& device) {
    return budget.flash && (budget.flashReserve > 0_B || !device.board.empty());
}

BudgetOptions withAddedCode(BudgetOptions budget, const DeviceOptions& device, Bytes code) {
    budget.flashReserve += flashHoldsCode(budget, device) ? code : 0_B;
    return budget;
}

std::string extraTimeText(double extraTime) {
    const double percent = std::round(100 * extraTime);
    return percent == 0
               ? "about the same time"
               : fmt::format("about {:.0f} % {} time", std::abs(percent), percent < 0 ? "less" : "more");
}

std::string nameOfRewrite(const Path& original) {
    return original.stem().string() + "-optimized" + original.extension().string();
}

double parseExtraWork(std::string_view text) {
    std::string_view number = trimmed(text);
    number.remove_suffix(number.ends_with('%') ? 1 : 0);
    const auto percent = parseNumber<double>(trimmed(number));
    constexpr double mostPercent = 1000;
    require(percent >= 0 && percent <= mostPercent, "'{}' is not a percentage from 0 to {}", text,
            mostPercent);
    return percent / 100;
}

}  // namespace arenascope
