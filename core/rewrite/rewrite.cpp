#include "core/rewrite/rewrite.h"

#include "core/base/numbers.h"
#include "core/ir/operator_rules.h"

namespace arenascope {

namespace {

RewriteCosts ownCostsOf(const Plan& plan, std::int32_t rounds) {
    RewriteCosts costs{.arena = plan.requiredBytes, .flash = plan.schedule.model->fileBytes()};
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
    std::ranges::set_difference(rewrite.model->operatorTypes(), original.schedule.model->operatorTypes(),
                                std::back_inserter(costs.addedOperators));
    return costs;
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
