#include "core/planning/runtimes/tflm/tail.h"

#include "core/planning/runtimes/tflm/kernels.h"

namespace arenascope::tflm {
namespace {

// The sizes of TFLite Micro's records on a 64-bit host.
constexpr Bytes allocatorObjects{232};
constexpr Bytes graphRecord{16};
constexpr Bytes tensorRecord{24};
constexpr Bytes operatorRecord{64};
constexpr Bytes scratchRecord{8};
constexpr Bytes inputOutputRecord{80};
constexpr Bytes quantizationRecord{32};

constexpr Bytes startUpBase{512};
constexpr Bytes startUpForTensor{32};
constexpr Bytes startUpForBuffer{40};
constexpr Bytes startUpForScratch{48};

struct Census {
    std::int64_t tensors = 0;
    std::int64_t operators = 0;
    std::int64_t headBuffers = 0;
    std::int64_t scratchBuffers = 0;
    Bytes kernelData;
    Bytes variables;
};

Census takeCensus(const Schedule& schedule) {
    Census census;
    for (const Graph& graph : schedule.model->graphs) {
        census.tensors += std::ssize(graph.tensors);
        census.operators += std::ssize(graph.operators);
        for (const Operator& op : graph.operators) {
            census.kernelData += persistentDataOf(operandsOf(graph, op));
        }
    }
    for (const Buffer& buffer : schedule.buffers) {
        census.headBuffers += buffer.arena.valid() ? 1 : 0;
        census.scratchBuffers += buffer.role == Role::Scratch ? 1 : 0;
        if (buffer.role == Role::State && buffer.tensor.valid() && !buffer.arena.valid()) {
            census.variables += alignUp(buffer.size, 16_B);
        }
    }
    return census;
}

Bytes inputOutputRecords(const Graph& graph) {
    Bytes total;
    for (const auto* tensors : {&graph.inputs, &graph.outputs}) {
        for (const TensorIndex tensor : *tensors) {
            total +=
                inputOutputRecord + (graph.tensors[tensor].quantization.present() ? quantizationRecord : 0_B);
        }
    }
    return total;
}

OutsidePart estimatedTail(const Schedule& schedule, const Census& census) {
    OutsidePart tail{
        .name = "persistent",
        .exact = false,
        .why =
            "The tail of the arena holds the interpreter's records, kernel data and variable tensors. This "
            "is an estimate for a 64-bit host; give what your device reports with --persistent.",
        .entries = {
            {"allocator", allocatorObjects + graphRecord * std::ssize(schedule.model->graphs) +
                              scratchRecord * census.scratchBuffers},
            {"tensor records", tensorRecord * census.tensors},
            {"operator records", operatorRecord * census.operators},
            {"options and kernel data", census.kernelData},
            {"variable tensors", census.variables},
            {"input and output records", inputOutputRecords(schedule.model->graphs[schedule.entry])}}};
    std::erase_if(tail.entries, [](const OutsidePart::Entry& entry) { return entry.bytes == 0_B; });
    for (const OutsidePart::Entry& entry : tail.entries) {
        tail.bytes += entry.bytes;
    }
    return tail;
}

void addResourceVariables(Schedule& schedule) {
    OutsidePart part{.name = "state",
                     .why =
                         "Resource variables lie in the allocator that the firmware gives to "
                         "MicroResourceVariables, and keep their values between runs."};
    for (const Buffer& buffer : schedule.buffers) {
        if (buffer.role == Role::State && !buffer.tensor.valid()) {
            part.entries.push_back({buffer.name, alignUp(buffer.size, 16_B)});
            part.bytes += part.entries.back().bytes;
        }
    }
    if (!part.entries.empty()) {
        schedule.outside.push_back(std::move(part));
    }
}

}  // namespace

void addTail(Schedule& schedule) {
    const Census census = takeCensus(schedule);
    if (const auto measured = schedule.options.runtime.persistent) {
        schedule.outside.push_back({.name = "persistent",
                                    .bytes = *measured,
                                    .why = "The tail of the arena, as --persistent gives it."});
    } else {
        schedule.outside.push_back(estimatedTail(schedule, census));
    }
    schedule.outside.push_back(
        {.name = "start-up",
         .bytes = startUpBase + startUpForTensor * census.tensors + startUpForBuffer * census.headBuffers +
                  startUpForScratch * census.scratchBuffers,
         .exact = false,
         .why =
             "Preparing and planning borrow the head of the arena, so a model with a small head needs this "
             "much more to start.",
         .borrowsArenas = true});
    addResourceVariables(schedule);
}

}  // namespace arenascope::tflm
