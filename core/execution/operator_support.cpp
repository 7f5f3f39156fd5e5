#include "core/execution/operator_support.h"

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/custom_rules.h"
#include "core/kernels/kernel.h"
#include "core/kernels/rows/lowering.h"
#include "core/kernels/runnable.h"

namespace arenascope {
namespace {

std::string_view runnableTypes(OpCode code) {
    if (const KernelEntry* entry = kernelFor(code)) {
        return entry->types;
    }
    return runsWithoutKernel(code) ? "all of a fixed size" : "";
}

std::string_view sharingText(Sharing sharing) {
    switch (sharing) {
        case Sharing::View: return "view";
        case Sharing::Elementwise: return "in place";
        case Sharing::RowWindow:
        case Sharing::OrderedCopy: return "overlap";
        default: return "";
    }
}

}  // namespace

std::vector<OperatorSupport> supportedOperators() {
    constexpr auto codes = std::to_array<OpCode>({
#define X(name, code) OpCode::name,
#include "core/ir/op_codes.inc"
#undef X
    });
    std::vector<OperatorSupport> supported;
    for (const OpCode code : codes) {
        if (const OperatorRule* rule = ruleFor(code)) {
            supported.push_back({opName(code), runnableTypes(code), rule->backwardNeeds != nullptr,
                                 sharingText(rule->sharing),
                                 loweringRuleOf(code).value_or(LoweringRule()).how});
        }
    }
    std::ranges::sort(supported, {}, &OperatorSupport::name);
    for (const auto& [name, rule] : customRules()) {
        const Operator op{.customName = std::string(name)};
        supported.push_back({op.customName, kernelFor(op)->types, false, sharingText(rule.sharing)});
    }
    return supported;
}

}  // namespace arenascope
