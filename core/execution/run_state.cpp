#include "core/execution/run_state.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/ir/compression.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {

RunState::RunState(const Plan& plan, const ExecutionOptions& options)
    : plan(plan),
      schedule(plan.schedule),
      options(options),
      memory(plan, options.memoryLimit, options.lentArena),
      model(*schedule.model) {
    require(!model.imagined, "a what-if model has no weights, so it cannot run");

    for (const BufferId id : memory.carried()) {
        const Buffer& buffer = schedule.buffers[id];
        if (buffer.tensor.valid() && (memory.isTrained(id) || buffer.role == Role::State)) {
            model.graphs[buffer.graph].tensors[buffer.tensor].data = {};
        }
    }
    unpackConstants();
}

void RunState::unpackConstants() {
    for (Graph& graph : model.graphs) {
        for (Tensor& tensor : graph.tensors) {
            // A trained weight has no data here, and stays encoded: it could not be packed again.
            if (tensor.lookupTable && !tensor.data.empty()) {
                reserveHostScratch({}, tensor.size());
                const MutableData values = unpacked_.emplace_back(tensor.size().count());
                within([&] { return fmt::format("the constant '{}'", tensor.name); },
                       [&] { unpackLookupTable(tensor, values); });
                tensor.data = values;
                tensor.encoded = false;
            }
        }
    }
}

MutableData RunState::history(const Step& step, Bytes size) {
    if (size == 0_B) {
        return {};
    }
    std::vector<std::byte>& kept = histories[{step.graph, step.op}];
    if (kept.size() != size.count()) {
        kept.assign(size.count(), {});
    }
    return kept;
}

Slot RunState::slot(GraphIndex graph, TensorIndex tensor, BufferId buffer) {
    return tensor.valid() ? Slot{&model.graphs[graph].tensors[tensor], buffer} : Slot{};
}

Slot RunState::inputSlot(const Step& step, std::size_t position) {
    return slot(step.graph, schedule.operatorOf(step)->inputs.at(position),
                step.bufferAt(Port::Input, static_cast<std::int32_t>(position)));
}

Slot RunState::outputSlot(const Step& step, std::size_t position) {
    return slot(step.graph, schedule.operatorOf(step)->outputs.at(position),
                step.bufferAt(Port::Output, static_cast<std::int32_t>(position)));
}

ConstData RunState::read(const Slot& slot) const {
    if (slot.tensor == nullptr) {
        return {};
    }
    const Bytes size = slot.tensor->size();
    if (slot.buffer.valid() && (!slot.tensor->lookupTable || slot.tensor->encoded)) {
        return memory.readable(slot.buffer, size);
    }
    if (slot.tensor->data.size() != size.count()) {
        throw RunError(fmt::format("the plan has no block for its {} operand", slot.tensor->description()));
    }
    return slot.tensor->data;
}

MutableData RunState::write(const Slot& slot) {
    const Bytes size = slot.tensor != nullptr ? slot.tensor->size() : 0_B;
    if (!slot.buffer.valid() && size > 0_B) {
        throw RunError(fmt::format("the plan has no block for its {} result", slot.tensor->description()));
    }
    return slot.buffer.valid() ? memory.writable(slot.buffer, size) : MutableData();
}

void RunState::copy(const Slot& from, const Slot& to, StepIndex step) {
    require(from.tensor != nullptr && to.tensor != nullptr, "an operand is absent");
    const ConstData source = read(from);
    if (to.tensor->dynamic) {
        to.tensor->shape = from.tensor->shape;
    }
    if (to.tensor->size().count() != source.size()) {
        throw RunError(fmt::format("a value of {} cannot be passed as {}", from.tensor->description(),
                                   to.tensor->description()));
    }
    const MutableData target = write(to);
    if (tracker && from.buffer.valid()) {
        tracker->read(from.buffer, step);
    }
    if (tracker && shareLoopValue(plan, from.buffer, to.buffer)) {
        tracker->share(to.buffer, from.buffer);
    } else if (tracker && to.buffer.valid()) {
        tracker->write(to.buffer, step);
    }
    if (!source.empty()) {
        std::memmove(target.data(), source.data(), source.size());
    }
}

std::span<float> RunState::floats(BufferId buffer, std::int64_t count) {
    return buffer.valid() ? viewAs<float>(memory.writable(buffer, Bytes(sizeof(float)) * count))
                          : std::span<float>();
}

void RunState::reserveHostScratch(Bytes workspace, Bytes packed) {
    const std::size_t lines = std::max(workspace_.size(), workspace.count() / sizeof(CacheLine) + 1);
    const Bytes scratch = Bytes(lines * sizeof(CacheLine)) + packed_ + packed;
    if (memory.allocated() + scratch > options.memoryLimit) {
        fail("with {} of host scratch for its kernels, the run takes more than the limit of {}",
             roundedSize(scratch), roundedSize(options.memoryLimit));
    }
    workspace_.resize(lines);
    packed_ += packed;
}

Bytes RunState::hostScratch() const {
    return Bytes(workspace_.size() * sizeof(CacheLine)) + packed_;
}

MutableData RunState::workspace() {
    return std::as_writable_bytes(std::span(workspace_));
}

void RunState::beginCall(StepIndex step) {
    for (const Operand& operand : schedule.steps[step].operands) {
        const Buffer& buffer = schedule.buffers[operand.buffer];
        if (operand.port == Port::Scratch && operand.access == Access::Write && buffer.arena.valid()) {
            std::ranges::fill(memory.writable(operand.buffer, buffer.size), std::byte{0x55});
        }
    }
    if (tracker) {
        tracker->call(step);
    }
}

std::vector<WrittenRange> RunState::damageToCarried() const {
    std::vector<WrittenRange> damage;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        const std::vector<WrittenRange> ranges = tracker->ranges(arena);
        for (const BufferId id : memory.carried()) {
            const Buffer& carried = schedule.buffers[id];
            auto range = std::ranges::upper_bound(ranges, plan.offsets[id], {}, &WrittenRange::end);
            for (; carried.arena == arena && range != ranges.end() &&
                   range->begin < plan.offsets[id] + carried.size;
                 ++range) {
                if (schedule.rootOf(range->writer) != id) {
                    damage.push_back(*range);
                }
            }
        }
    }
    return damage;
}

void RunState::restartTracker() {
    if (!options.check) {
        return;
    }
    // What the last run wrote over a variable is still there when this run reads it.
    const std::vector<WrittenRange> damage = tracker ? damageToCarried() : std::vector<WrittenRange>();
    tracker.emplace(plan);
    for (const BufferId id : memory.carried()) {
        tracker->write(id, StepIndex());
    }
    for (const WrittenRange& range : damage) {
        tracker->write(range.writer, range.step);
    }
}

}  // namespace arenascope
