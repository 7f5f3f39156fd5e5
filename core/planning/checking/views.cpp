#include "core/planning/checking/views.h"

#include <algorithm>

#include "core/ir/operators/selection.h"

namespace arenascope {
namespace {

/// Where a part of a tensor starts, in elements, if it is one unbroken block.
std::optional<std::int64_t> startOfBlock(const Shape& whole, const std::vector<AxisRange>& part) {
    std::int64_t start = 0;
    bool mustBeWhole = false;
    for (std::size_t axis = 0; axis < whole.size(); ++axis) {
        if ((mustBeWhole && part[axis].count != whole[axis]) ||
            (part[axis].count > 1 && part[axis].step != 1)) {
            return std::nullopt;
        }
        mustBeWhole = mustBeWhole || part[axis].count > 1;
        start = start * whole[axis] + part[axis].start;
    }
    return start;
}

/// The kernel moves the bytes as they are.
bool storesAlike(const Tensor& from, const Tensor& to) {
    return !from.dynamic && !to.dynamic && from.type == to.type && bitsOf(to.type) > 0 &&
           bitsOf(to.type) % 8 == 0 && from.quantization.scales == to.quantization.scales &&
           from.quantization.zeroPoints == to.quantization.zeroPoints;
}

void markSelectedParts(Schedule& schedule, const Step& step, const Operands& operands) {
    const std::size_t wholeSlot = selectedSlot(operands.op->code);
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        if (slot != wholeSlot && operands.hasInput(slot) && !operands.input(slot).isConstant()) {
            return;
        }
    }
    const Tensor& whole = operands.input(wholeSlot);
    const BufferId source = step.bufferAt(Port::Input, static_cast<std::int32_t>(wholeSlot));
    if (!source.valid() || whole.dynamic) {
        return;
    }
    const std::vector<TensorPart> parts = selections(operands);
    for (const Operand& operand : step.operands) {
        if (operand.port != Port::Output || !storesAlike(whole, operands.output(operand.slot))) {
            continue;
        }
        if (const auto start = startOfBlock(whole.shape, parts.at(operand.slot).axes)) {
            schedule.buffers[operand.buffer].dropShares(Share::View);
            schedule.buffers[operand.buffer].shares.push_back({Share::View, source,
                                                               sizeOf(whole.type, {}) * -*start, 0_B,
                                                               operands.output(operand.slot).size()});
        }
    }
}

void markJoinedParts(Schedule& schedule, const Step& step, const Operands& operands) {
    const Tensor& whole = operands.output();
    const auto isPlain = [&](const Tensor* input) { return input != nullptr && storesAlike(*input, whole); };
    const BufferId made = step.bufferAt(Port::Output);
    if (!made.valid() || operands.options().activation != Activation::None ||
        !std::ranges::all_of(operands.inputs, isPlain)) {
        return;
    }
    const Assembly assembly = assemblyOf(operands);
    std::vector<Share> parts;
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const auto start = startOfBlock(assembly.shape, assembly.parts[slot]);
        if (!start) {
            return;
        }
        const Bytes begin = sizeOf(whole.type, {}) * *start;
        parts.push_back({Share::View, {}, begin, begin, begin + operands.input(slot).size()});
    }
    for (const Operand& operand : step.operands) {
        if (operand.port == Port::Input) {
            parts.at(operand.slot).other = operand.buffer;
        }
    }
    schedule.buffers[made].dropShares(Share::View);
    std::ranges::copy(parts, std::back_inserter(schedule.buffers[made].shares));
}

void markCopiesOfStep(Schedule& schedule, const Step& step) {
    using enum OpCode;
    const Operator* op = step.runsForward() && !step.rows ? schedule.operatorOf(step) : nullptr;
    const OpCode code = op != nullptr ? op->code : CUSTOM;
    if (code == CONCATENATION) {
        markJoinedParts(schedule, step, operandsOf(schedule.model->graphs[step.graph], *op));
    } else if (code == SLICE || code == STRIDED_SLICE || code == SPLIT || code == SPLIT_V) {
        markSelectedParts(schedule, step, operandsOf(schedule.model->graphs[step.graph], *op));
    }
}

/// A view holds only while neither buffer is written again, and only if its step really reads the source.
void dropUnfoundedCopies(Schedule& schedule) {
    IndexedVector<BufferId, int> writes(schedule.buffers.size());
    IndexedVector<BufferId, StepIndex> writer(schedule.buffers.size());
    for (const StepIndex step : schedule.steps.indexes()) {
        for (const Operand& operand : schedule.steps[step].operands) {
            if (operand.writes()) {
                writes[operand.buffer] += operand.reads() ? 2 : 1;
                writer[operand.buffer] = step;
            }
        }
    }
    IndexedVector<BufferId, StepIndex> readIn(schedule.buffers.size());
    for (const BufferId id : schedule.buffers.indexes()) {
        Buffer& buffer = schedule.buffers[id];
        if (buffer.shares.empty() || writes[id] != 1 || !buffer.arena.valid() || buffer.aliasOf().valid()) {
            buffer.dropShares(Share::View);
            continue;
        }
        for (const Operand& operand : schedule.steps[writer[id]].operands) {
            readIn[operand.buffer] = operand.port == Port::Input ? writer[id] : readIn[operand.buffer];
        }
        for (Share& part : buffer.shares) {
            if (part.kind == Share::View && part.other.valid() &&
                (writes[part.other] > 1 || readIn[part.other] != writer[id] ||
                 schedule.buffers[part.other].arena != buffer.arena ||
                 schedule.buffers[part.other].storage != Storage::Transient)) {
                part.other = {};
            }
        }
    }
}

}  // namespace

void markViews(Schedule& schedule) {
    if (schedule.model) {
        for (Buffer& buffer : schedule.buffers) {
            buffer.dropShares(Share::View);
        }
        for (const Step& step : schedule.steps) {
            markCopiesOfStep(schedule, step);
        }
    }
    dropUnfoundedCopies(schedule);
}

}  // namespace arenascope
