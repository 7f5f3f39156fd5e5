#include "app/document/breakpoints.h"

#include <algorithm>

namespace arenascope {
namespace {

bool holdsNotANumber(const BufferValue& value) {
    return value.tensor.type == ElementType::Float32 &&
           std::ranges::any_of(viewAs<float>(value.data), [](float number) { return std::isnan(number); });
}

}  // namespace

std::string Breakpoints::reasonToStop(const Execution& execution, std::size_t knownFaults) const {
    const Plan& plan = execution.plan();
    const StepIndex step = execution.lastStep();
    if (onFault && execution.faults().size() > knownFaults) {
        return execution.faults()[knownFaults].message;
    }
    for (const Operand& operand : plan.schedule.steps[step].operands) {
        if (!operand.writes()) {
            continue;
        }
        const Buffer& buffer = plan.schedule.buffers[operand.buffer];
        const Bytes offset = plan.offsets[operand.buffer];
        const auto address = addresses.lower_bound({buffer.arena, offset});
        if (address != addresses.end() && *address < Address(buffer.arena, offset + buffer.size)) {
            return fmt::format("Step {} wrote address {:#07x}, in {}.", step, address->second.value,
                               buffer.key);
        }
        if (buffers.contains(operand.buffer)) {
            return fmt::format("Step {} wrote {}.", step, buffer.key);
        }
        if (onNotANumber && holdsNotANumber(execution.valueOf(operand.buffer))) {
            return fmt::format("Step {} wrote NaN into {}.", step, buffer.key);
        }
    }
    return steps.contains(step) ? fmt::format("Breakpoint at step {}.", step) : "";
}

}  // namespace arenascope
