#include "core/planning/runtimes/tflm/offline_plan.h"

#include <utility>

#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/refusals.h"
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
            buffer.rule = "The next step, a custom operator, reads it before it puts its result there.";
        }
    }
    std::erase_if(operands,
                  [&](const Operand& operand) { return schedule.buffers[operand.buffer].last < index; });
}

}  // namespace

std::vector<std::int32_t> readOfflinePlan(Schedule& schedule) {
    const Model& model = *schedule.model;
    const auto entry = model.metadata.find(offlinePlanName);
    if (entry == model.metadata.end()) {
        return {};
    }
    std::size_t tensors = 0;
    for (const Graph& graph : model.graphs) {
        tensors += graph.tensors.size();
    }
    std::vector<std::int32_t> words(entry->second.size() / sizeof(std::int32_t));
    std::ranges::copy(entry->second.first(words.size() * sizeof(std::int32_t)),
                      std::as_writable_bytes(std::span(words)).begin());
    if (words.size() < offlineHeaderWords + tensors ||
        std::cmp_not_equal(words[offlineHeaderWords - 1], tensors)) {
        refuse(schedule,
               fmt::format("its offline plan does not have one offset for each of its {} tensors, so it "
                           "is left out here; make it again with `arenascope optimize`",
                           tensors));
        return {};
    }
    schedule.assumptions.emplace_back("The model has an offline plan, whose offsets are kept.");
    return {words.begin() + offlineHeaderWords, words.end()};
}

void setWorkSpacesAside(Schedule& schedule, const std::vector<BufferId>& workSpaces) {
    if (workSpaces.empty()) {
        return;
    }
    IndexedVector<BufferId, bool> isWorkSpace(schedule.buffers.size());
    for (const BufferId id : workSpaces) {
        Buffer& buffer = schedule.buffers[id];
        isWorkSpace[id] = true;
        buffer.role = Role::Scratch;
        buffer.first = buffer.last = StepIndex(-1);
        buffer.rule =
            "It is a custom operator's work space, and the offline plan puts other tensors inside it.";
    }
    for (const StepIndex step : schedule.steps.indexes()) {
        const auto namesWorkSpace = [&](const Operand& operand) { return isWorkSpace[operand.buffer]; };
        if (std::erase_if(schedule.steps[step].operands, namesWorkSpace) > 0) {
            endOverwrittenInputs(schedule, step);
        }
    }
    reportBuffers(schedule, Level::Note, FindingKind::WorkSpace, workSpaces,
                  "A custom operator works in {keys}, by a plan of its own that cannot be seen or checked. "
                  "The arena holds that space, but the live bytes and the lower bound leave it out.");
}

}  // namespace arenascope::tflm
