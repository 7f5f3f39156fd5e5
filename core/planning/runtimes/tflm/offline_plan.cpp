#include "core/planning/runtimes/tflm/offline_plan.h"

#include <algorithm>
#include <utility>

#include "core/ir/ruled_out.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope::tflm {
namespace {

bool shareFixedBytes(const Buffer& one, const Buffer& other) {
    return one.pinned && other.pinned && *one.pinned < *other.pinned + other.size &&
           *other.pinned < *one.pinned + one.size;
}

/// An NPU's step is a whole network, which may put its result where an input lay at its start.
void endOverwrittenInputs(Schedule& schedule, StepIndex index) {
    std::vector<Operand>& operands = schedule.steps[index].operands;
    std::vector<Operand> outputs = operands;
    std::erase_if(outputs, [](const Operand& operand) { return operand.port != Port::Output; });
    for (const Operand& input : operands) {
        Buffer& buffer = schedule.buffers[input.buffer];
        const auto overwrites = [&](const Operand& output) {
            return shareFixedBytes(buffer, schedule.buffers[output.buffer]);
        };
        if (input.port == Port::Input && buffer.first < index && buffer.last == index &&
            std::ranges::any_of(outputs, overwrites)) {
            buffer.last = index - 1;
            buffer.rule =
                "The custom operator in the next step reads it, and then writes its own result into the same "
                "bytes.";
        }
    }
    std::erase_if(operands,
                  [&](const Operand& operand) { return schedule.buffers[operand.buffer].last < index; });
}

struct Stretch {
    Bytes start;
    Bytes end;
};

Stretch stretchOf(const Buffer& buffer) {
    return {*buffer.pinned, *buffer.pinned + buffer.size};
}

/// The bytes of `spaces` that no stretch of `taken` covers, each byte once.
std::vector<Stretch> freeStretches(std::vector<Stretch> spaces, std::vector<Stretch> taken) {
    std::ranges::sort(spaces, {}, &Stretch::start);
    std::ranges::sort(taken, {}, &Stretch::start);
    std::vector<Stretch> free;
    Bytes reached;
    auto next = taken.begin();
    for (const Stretch& space : spaces) {
        reached = std::max(reached, space.start);
        for (; next != taken.end() && next->start < space.end; ++next) {
            if (reached < next->start) {
                free.push_back({reached, next->start});
            }
            reached = std::max(reached, next->end);
        }
        if (reached < space.end) {
            free.push_back({reached, space.end});
            reached = space.end;
        }
    }
    return free;
}

/// The buffers with fixed offsets that are alive, for steps in rising order.
class FixedBuffers {
public:
    explicit FixedBuffers(const Schedule& schedule)
        : buffers_(schedule.buffers),
          coming_(
              buffersWhere(schedule, [](BufferId, const Buffer& each) { return each.pinned.has_value(); })) {
        std::ranges::sort(coming_, std::greater{}, [&](BufferId id) { return buffers_[id].first; });
    }

    std::vector<Stretch> aliveAt(StepIndex step) {
        for (; !coming_.empty() && buffers_[coming_.back()].first <= step; coming_.pop_back()) {
            alive_.push_back(coming_.back());
        }
        std::erase_if(alive_, [&](BufferId id) {
            return buffers_[id].last < step && buffers_[id].role != Role::State;
        });
        std::vector<Stretch> stretches;
        stretches.reserve(alive_.size());
        for (const BufferId id : alive_) {
            stretches.push_back(stretchOf(buffers_[id]));
        }
        return stretches;
    }

private:
    const IndexedVector<BufferId, Buffer>& buffers_;
    std::vector<BufferId> coming_;
    std::vector<BufferId> alive_;
};

BufferId addPartOfWorkSpace(ScheduleBuilder& builder, StepIndex step, Stretch stretch, ArenaIndex arena) {
    const BufferId id = builder.addScratch(step, stretch.end - stretch.start, "work space");
    builder[id].arena = arena;
    builder[id].pinned = stretch.start;
    builder[id].rule = "It is a part of the operator's work space that holds no tensor in this step.";
    return id;
}

}  // namespace

std::vector<BufferId> setWorkSpacesAside(ScheduleBuilder& builder, const std::vector<BufferId>& workSpaces) {
    if (workSpaces.empty()) {
        return {};
    }
    Schedule& schedule = builder.schedule();
    IndexedVector<BufferId, bool> isWorkSpace(schedule.buffers.size());
    for (const BufferId id : workSpaces) {
        Buffer& buffer = schedule.buffers[id];
        isWorkSpace[id] = true;
        buffer.role = Role::Scratch;
        buffer.first = buffer.last = StepIndex(-1);
        buffer.rule =
            "It is a custom operator's work space, and the offline plan puts other tensors inside it.";
    }
    const ArenaIndex arena = schedule.buffers[workSpaces.front()].arena;
    FixedBuffers fixed(schedule);
    std::vector<BufferId> parts;
    for (const StepIndex step : schedule.steps.indexes()) {
        std::vector<Stretch> spaces;
        for (const Operand& operand : schedule.steps[step].operands) {
            if (isWorkSpace[operand.buffer]) {
                spaces.push_back(stretchOf(schedule.buffers[operand.buffer]));
            }
        }
        if (spaces.empty()) {
            continue;
        }
        std::erase_if(schedule.steps[step].operands,
                      [&](const Operand& each) { return isWorkSpace[each.buffer]; });
        endOverwrittenInputs(schedule, step);
        for (const Stretch& stretch : freeStretches(std::move(spaces), fixed.aliveAt(step))) {
            parts.push_back(addPartOfWorkSpace(builder, step, stretch, arena));
        }
    }
    reportBuffers(
        schedule, Level::Note, FindingKind::WorkSpace, workSpaces,
        "A custom operator works in {keys}, by a plan of its own that cannot be seen or checked. In its "
        "steps, the parts of that space that hold no tensor count as its scratch.");
    return parts;
}

}  // namespace arenascope::tflm
