#include "core/planning/checking/views.h"

#include <algorithm>

#include "core/ir/operators/selection.h"
#include "core/planning/checking/loop_values.h"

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
            schedule.buffers[operand.buffer].copies = {
                {source, sizeOf(whole.type, {}) * *start, 0_B, operands.output(operand.slot).size()}};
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
    std::vector<CopiedPart> parts;
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const auto start = startOfBlock(assembly.shape, assembly.parts[slot]);
        if (!start) {
            return;
        }
        parts.push_back({{}, 0_B, sizeOf(whole.type, {}) * *start, operands.input(slot).size()});
    }
    for (const Operand& operand : step.operands) {
        if (operand.port == Port::Input) {
            parts.at(operand.slot).source = operand.buffer;
        }
    }
    schedule.buffers[made].copies = std::move(parts);
}

void markCopiesOfStep(Schedule& schedule, const Step& step) {
    using enum OpCode;
    const Operator* op = step.runsForward() ? schedule.operatorOf(step) : nullptr;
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
        if (buffer.copies.empty() || writes[id] != 1 || !buffer.arena.valid() || buffer.aliasOf.valid()) {
            buffer.copies.clear();
            continue;
        }
        for (const Operand& operand : schedule.steps[writer[id]].operands) {
            readIn[operand.buffer] = operand.port == Port::Input ? writer[id] : readIn[operand.buffer];
        }
        for (CopiedPart& part : buffer.copies) {
            if (part.source.valid() && (writes[part.source] > 1 || readIn[part.source] != writer[id] ||
                                        schedule.buffers[part.source].arena != buffer.arena ||
                                        schedule.buffers[part.source].storage != Storage::Transient)) {
                part.source = {};
            }
        }
    }
}

/// The length of a changing union of ranges whose edges are all known beforehand.
class Coverage {
public:
    explicit Coverage(std::vector<Bytes> edges) : edges_(std::move(edges)), nodes_(4 * edges_.size()) {
        std::ranges::sort(edges_);
    }

    void add(ByteRange range, int count) { add(range, count, 1, 0, edges_.size() - 1); }
    [[nodiscard]] Bytes covered() const { return nodes_[1].covered; }

private:
    void add(ByteRange range, int count, std::size_t node, std::size_t low, std::size_t high) {
        if (range.end <= edges_[low] || edges_[high] <= range.begin) {
            return;
        }
        if (range.begin <= edges_[low] && edges_[high] <= range.end) {
            nodes_[node].ranges += count;
        } else {
            add(range, count, 2 * node, low, (low + high) / 2);
            add(range, count, 2 * node + 1, (low + high) / 2, high);
        }
        const Bytes below = high - low > 1 ? nodes_[2 * node].covered + nodes_[2 * node + 1].covered : 0_B;
        nodes_[node].covered = nodes_[node].ranges > 0 ? edges_[high] - edges_[low] : below;
    }

    struct Node {
        int ranges = 0;  ///< Those that cover this node wholly, but not its parent.
        Bytes covered;
    };
    std::vector<Bytes> edges_;
    std::vector<Node> nodes_;
};

bool sharesBytes(const Plan& plan, BufferId buffer) {
    return !viewedBuffers(plan, buffer).empty() || liesOnItsLoopValue(plan, buffer);
}

}  // namespace

void markCopies(Schedule& schedule) {
    if (schedule.model) {
        for (Buffer& buffer : schedule.buffers) {
            buffer.copies.clear();
        }
        for (const Step& step : schedule.steps) {
            markCopiesOfStep(schedule, step);
        }
    }
    dropUnfoundedCopies(schedule);
}

bool liesInPlace(const Plan& plan, BufferId buffer, const CopiedPart& part) {
    return part.source.valid() && part.size > 0_B &&
           plan.offsets[part.source] + part.from == plan.offsets[buffer] + part.to;
}

std::vector<BufferId> viewedBuffers(const Plan& plan, BufferId buffer) {
    std::vector<BufferId> viewed;
    for (const CopiedPart& part : plan.schedule.buffers[buffer].copies) {
        if (liesInPlace(plan, buffer, part)) {
            viewed.push_back(part.source);
        }
    }
    return viewed;
}

std::vector<ByteRange> changedRanges(const Plan& plan, BufferId buffer) {
    const Bytes offset = plan.offsets[buffer];
    const Buffer& made = plan.schedule.buffers[buffer];
    if (viewedBuffers(plan, buffer).empty()) {
        return {{offset, offset + made.size}};
    }
    std::vector<ByteRange> ranges;
    for (const CopiedPart& part : made.copies) {
        if (part.size > 0_B && !liesInPlace(plan, buffer, part)) {
            ranges.push_back({offset + part.to, offset + part.to + part.size});
        }
    }
    return ranges;
}

std::optional<IndexedVector<StepIndex, Bytes>> coveredBytes(const Plan& plan, ArenaIndex arena) {
    const auto& buffers = plan.schedule.buffers;
    std::vector<BufferId> members;
    for (const BufferId id : buffers.indexes()) {
        if (buffers[id].arena == arena && buffers[id].last.valid() && buffers[id].size > 0_B) {
            members.push_back(id);
        }
    }
    if (std::ranges::none_of(members, [&](BufferId id) { return sharesBytes(plan, id); })) {
        return std::nullopt;
    }
    std::vector<Bytes> edges;
    std::vector<std::tuple<StepIndex, int, BufferId>> changes;
    for (const BufferId id : members) {
        edges.insert(edges.end(), {plan.offsets[id], plan.offsets[id] + buffers[id].size});
        changes.emplace_back(buffers[id].first, 1, id);
        changes.emplace_back(buffers[id].last + 1, -1, id);
    }
    std::ranges::sort(changes);
    Coverage coverage(std::move(edges));
    IndexedVector<StepIndex, Bytes> covered;
    auto change = changes.begin();
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        for (; change != changes.end() && std::get<StepIndex>(*change) <= step; ++change) {
            const auto& [when, count, id] = *change;
            coverage.add({plan.offsets[id], plan.offsets[id] + buffers[id].size}, count);
        }
        covered.add(coverage.covered());
    }
    return covered;
}

std::map<BufferId, Bytes> bytesCountedOnce(const Plan& plan, StepIndex step) {
    const auto& buffers = plan.schedule.buffers;
    std::map<ArenaIndex, Bytes> tops;
    std::vector<BufferId> alive;
    for (const BufferId id : buffers.indexes()) {
        if (sharesBytes(plan, id)) {
            tops[buffers[id].arena] = 0_B;
        }
        if (buffers[id].aliveAt(step)) {
            alive.push_back(id);
        }
    }
    std::ranges::stable_sort(alive, {}, [&](BufferId id) { return plan.offsets[id]; });
    std::map<BufferId, Bytes> counted;
    for (const BufferId id : alive) {
        if (const auto top = tops.find(buffers[id].arena); top != tops.end()) {
            const Bytes from = std::max(top->second, plan.offsets[id]);
            top->second = std::max(from, plan.offsets[id] + buffers[id].size);
            counted[id] = top->second - from;
        }
    }
    return counted;
}

}  // namespace arenascope
