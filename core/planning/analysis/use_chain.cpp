#include "core/planning/analysis/use_chain.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/text.h"
#include "core/ir/backward_needs.h"

namespace arenascope {

namespace {

std::string whyKernelReads(const Schedule& schedule, const Step& step, const Operand& operand) {
    const Operator* op = schedule.operatorOf(step);
    if (op == nullptr) {
        return {};
    }
    std::vector<std::size_t> gradients;
    for (const Operand& other : step.operands) {
        if (other.port == Port::InputGradient) {
            gradients.push_back(static_cast<std::size_t>(other.slot));
        }
    }
    const BackwardNeeds needs = needsOfKernel(operandsOf(schedule.model->graphs[step.graph], *op), gradients);
    const bool isBias = operand.slot > 1 && schedule.buffers[operand.buffer].role == Role::Weight;
    return std::string(operand.port == Port::Output ? needs.whyOutput
                       : isBias                     ? ""
                                                    : needs.whyInputs[operand.slot == 0 ? 0 : 1]);
}

UseLink::Kind kindOfUse(const Schedule& schedule, StepIndex index, BufferId buffer) {
    const Step& step = schedule.steps[index];
    const auto first = std::ranges::find(step.operands, buffer, &Operand::buffer);
    if (first != step.operands.end() && first->writes()) {
        return first->reads() ? UseLink::Changed : UseLink::Written;
    }
    const Role role = schedule.buffers[buffer].role;
    const bool isOfForwardPass =
        role != Role::BackPropagated && role != Role::Gradient && role != Role::Weight;
    return first == step.operands.end() || (step.phase == Phase::Backward && isOfForwardPass) ? UseLink::Kept
                                                                                              : UseLink::Read;
}

}  // namespace

std::string whyStepReads(const Schedule& schedule, StepIndex index, BufferId buffer) {
    const Step& step = schedule.steps[index];
    const auto operand = std::ranges::find(step.operands, buffer, &Operand::buffer);
    if (operand == step.operands.end() || !operand->reads() || step.runsForward()) {
        return {};
    }
    if (step.phase == Phase::Update) {
        return operand->port == Port::Input ? "The update moves the weights against it." : "";
    }
    if (step.phase == Phase::Loss || (step.phase == Phase::Backward && !step.op.valid())) {
        return step.phase == Phase::Loss
                   ? "The loss compares the prediction with the target."
                   : "The first gradient is worked out from the prediction and the target.";
    }
    switch (step.phase == Phase::Backward ? operand->port : Port::Scratch) {
        case Port::OutputGradient: return "The chain rule makes the operator's other gradients from it.";
        case Port::Argmax: return "It says which input of each window was the largest.";
        case Port::Mask: return "It says where the ReLU let a value through, and so lets a gradient back.";
        case Port::InputGradient: return "Several operators read the tensor, so their gradients add up.";
        case Port::Input:
        case Port::Output: return whyKernelReads(schedule, step, *operand);
        default: return {};
    }
}

std::vector<UseLink> useChainOf(const Plan& plan, BufferId buffer) {
    const Schedule& schedule = plan.schedule;
    std::set<StepIndex> steps(plan.uses[buffer].begin(), plan.uses[buffer].end());
    if (const ArenaIndex arena = schedule.buffers[buffer].arena; arena.valid()) {
        for (const auto& [step, used] : schedule.arenas[arena].counting.uses) {
            if (used == buffer && step.valid()) {
                steps.insert(step);
            }
        }
    }
    std::vector<UseLink> chain;
    chain.reserve(steps.size());
    for (const StepIndex step : steps) {
        chain.push_back({kindOfUse(schedule, step, buffer), step, 0, whyStepReads(schedule, step, buffer)});
    }
    std::int32_t left = 0;
    for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
        link->usesLeft = left;
        left += link->kind != UseLink::Written ? 1 : 0;
    }
    return chain;
}

std::string linkText(const Plan& plan, const UseLink& link) {
    constexpr std::array verbs{"Written by", "Read by", "Changed by", "Kept for"};
    return fmt::format("{} {}", verbs.at(static_cast<std::size_t>(link.kind)),
                       plan.labels().ofStep(plan.schedule.steps[link.step]));
}

std::string usesLeftText(std::int32_t uses) {
    return counted(uses, "use") + " left";
}

}  // namespace arenascope
