#include "core/planning/runtimes/run_findings.h"

#include <set>

#include "core/kernels/runnable.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// Operators of one kind with the same types are tried once.
std::optional<Finding> firstThatCannotRun(const Schedule& schedule) {
    std::set<std::pair<std::string, std::vector<int>>> tried;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        const Operator* op = step.runsForward() ? schedule.operatorOf(step) : nullptr;
        if (op == nullptr || runsWithoutKernel(op->code)) {
            continue;
        }
        const Operands operands = operandsOf(schedule.model->graphs[step.graph], *op);
        std::vector<int> kinds;
        for (const auto* tensors : {&operands.inputs, &operands.outputs}) {
            for (const Tensor* tensor : *tensors) {
                kinds.push_back(
                    tensor == nullptr ? -1 : 4 * static_cast<int>(tensor->type) + (tensor->encoded ? 1 : 0));
            }
        }
        if (const auto refusal = tried.emplace(step.type, std::move(kinds)).second
                                     ? refusalToPrepare(operands)
                                     : std::nullopt) {
            return Finding{.level = Level::Warning,
                           .kind = FindingKind::CannotRun,
                           .message = fmt::format(
                               "arenascope can plan this model, but a run would stop in step {}, at {}: {}.",
                               index, operatorLabel(*schedule.model, step.graph, step.op), *refusal),
                           .step = index};
        }
    }
    return std::nullopt;
}

}  // namespace

PlanPtr withRunFindings(const PlanPtr& plan) {
    const Schedule& schedule = plan->schedule;
    if (schedule.model->imagined || traitsOf(schedule.options).generatesCode) {
        return plan;
    }
    std::optional<Finding> finding = firstThatCannotRun(schedule);
    if (!finding &&
        std::ranges::any_of(schedule.steps, [](const Step& step) { return step.type.starts_with("BCQ_"); })) {
        finding = {Level::Warning, FindingKind::AssumedLayout,
                   "ONE publishes no kernel for BCQ weights, so a run assumes the order of their bits. The "
                   "sizes do not depend on that."};
    }
    if (!finding) {
        return plan;
    }
    auto warned = std::make_shared<Plan>(*plan);
    warned->schedule.findings.push_back(*finding);
    warned->findings.insert(std::ranges::upper_bound(warned->findings, finding->level, {}, &Finding::level),
                            *finding);
    return warned;
}

}  // namespace arenascope
