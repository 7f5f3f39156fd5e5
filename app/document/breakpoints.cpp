#include "app/document/breakpoints.h"

#include <algorithm>
#include <numeric>

namespace arenascope {
namespace {

bool holdsNotANumber(const BufferValue& value) {
    return value.tensor.type == ElementType::Float32 &&
           std::ranges::any_of(viewAs<float>(value.data), [](float number) { return std::isnan(number); });
}

}  // namespace

double normOf(const BufferValue& value) {
    const std::span<const float> numbers = viewAs<float>(value.data);
    return std::sqrt(std::transform_reduce(numbers.begin(), numbers.end(), 0.0, std::plus{},
                                           [](double number) { return number * number; }));
}

std::string Breakpoints::reasonToStop(const Execution& execution, std::size_t knownFaults) const {
    const Plan& plan = execution.plan();
    const StepIndex step = execution.lastStep();
    if (onFault && execution.faults().size() > knownFaults) {
        return execution.faults()[knownFaults].message;
    }
    if (lossAbove && plan.schedule.steps[step].phase == Phase::Loss && !(execution.loss() <= *lossAbove)) {
        return fmt::format("The loss is {:.4g}, which is above {}.", execution.loss(), *lossAbove);
    }
    for (const Operand& operand : plan.schedule.steps[step].operands) {
        if (!operand.writes()) {
            continue;
        }
        const Buffer& buffer = plan.schedule.buffers[operand.buffer];
        const std::string& label = plan.labels().ofBuffer(operand.buffer);
        const Bytes offset = plan.offsets[operand.buffer];
        const auto address = addresses.lower_bound({buffer.arena, offset});
        if (address != addresses.end() && *address < Address(buffer.arena, offset + buffer.size)) {
            return fmt::format("Step {} wrote address {:#07x}, in {}.", step, address->second.value, label);
        }
        if (buffers.contains(operand.buffer)) {
            return fmt::format("Step {} wrote {}.", step, label);
        }
        if (gradientAbove && buffer.role == Role::Gradient) {
            if (const double norm = normOf(execution.valueOf(operand.buffer)); !(norm <= *gradientAbove)) {
                return fmt::format("The norm of {} is {:.4g}, which is above {}.", label, norm,
                                   *gradientAbove);
            }
        }
        if (onNotANumber && holdsNotANumber(execution.valueOf(operand.buffer))) {
            return fmt::format("Step {} wrote NaN into {}.", step, label);
        }
    }
    return steps.contains(step) ? fmt::format("Breakpoint at step {}.", step) : "";
}

}  // namespace arenascope
