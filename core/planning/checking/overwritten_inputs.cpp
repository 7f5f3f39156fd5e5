#include "core/planning/checking/overwritten_inputs.h"

#include <algorithm>

#include "core/ir/op_names.h"
#include "core/ir/operator_rules.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {
namespace {

/// A reshape that lies exactly on its input writes the values that are there already.
bool reshapesInPlace(const Plan& plan, const Step& step, BufferId output) {
    const BufferId input = step.bufferAt(Port::Input);
    if (!step.runsForward() || !input.valid() || plan.offsets[input] != plan.offsets[output] ||
        plan.schedule.buffers[input].arena != plan.schedule.buffers[output].arena) {
        return false;
    }
    const OperatorRule* rule = ruleFor(opCodeNamed(step.type));
    return rule != nullptr && rule->sharing == Sharing::View;
}

}  // namespace

std::vector<BufferId> buffersOverInputs(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    std::map<std::pair<ArenaIndex, Bytes>, Bytes> startsByEnd;
    for (const RoutineIndex pass : schedule.passes) {
        for (const BufferId id : schedule.routines[pass].inputs) {
            if (id.valid() && schedule.buffers[id].arena.valid() && schedule.buffers[id].size > 0_B) {
                const Buffer& input = schedule.buffers[id];
                startsByEnd[{input.arena, plan.offsets[id] + input.size}] = plan.offsets[id];
            }
        }
    }
    std::vector<BufferId> found;
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            const ArenaIndex arena = schedule.buffers[operand.buffer].arena;
            const auto touchesInput = [&](const ByteRange& range) {
                const auto input = startsByEnd.upper_bound({arena, range.begin});
                return range.begin < range.end && input != startsByEnd.end() && input->first.first == arena &&
                       input->second < range.end;
            };
            if (operand.writes() && std::ranges::any_of(changedRanges(plan, operand.buffer), touchesInput) &&
                !reshapesInPlace(plan, step, operand.buffer)) {
                found.push_back(operand.buffer);
            }
        }
    }
    return found;
}

}  // namespace arenascope
