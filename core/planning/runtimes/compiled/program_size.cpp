#include "core/planning/runtimes/compiled/program_size.h"

#include <set>

#include "core/planning/streaming/kernel_calls.h"
#include "core/planning/streaming/kernel_choice.h"
#include "core/planning/streaming/portable_costs.h"

namespace arenascope {
namespace {

/// With memcpy, memmove and memset.
constexpr Bytes loopCode{2200};
constexpr Bytes layerRecord{152};
constexpr std::int64_t wordsOfCall = 9;
constexpr std::int64_t wordsOfMove = 3;

/// On a Cortex-M4, with its caller in the generated program. Helium's are smaller.
Bytes cmsisCodeSize(CmsisKernel kernel) {
    switch (kernel) {
        case CmsisKernel::Convolution: return 4200_B;
        case CmsisKernel::Dense: return 8000_B;  // Both of its forms.
        case CmsisKernel::Pointwise: return 2950_B;
        case CmsisKernel::MaxPool:
        case CmsisKernel::Multiply: return 1000_B;
        default: return 2200_B;
    }
}

/// On a 32-bit device. It errs upwards.
Bytes programBytesOf(const Schedule& schedule) {
    const Device device = schedule.options.device.resolved();
    const KernelCalls calls(schedule);
    std::set<PortableKernel> portable;
    std::set<CmsisKernel> cmsis;
    std::set<std::shared_ptr<const KernelSettings>> settings;
    std::int64_t words = 0;
    for (const StepIndex step : schedule.steps.indexes()) {
        for (const KernelCall& call : calls.of(step)) {
            words += wordsOfCall + (schedule.training ? 2 : 0);
            if (call.part) {
                const KernelChoice choice =
                    chooseKernel(*call.part, call.rows, call.scratch.bytes.size(), device);
                choice.cmsis ? void(cmsis.insert(*choice.cmsis)) : void(portable.insert(call.part->kernel));
                settings.insert(call.part->settings);
            }
        }
    }

    Bytes size = schedule.training ? loopCode * 2 : loopCode;
    Bytes unplaced;
    Bytes largestWord(schedule.steps.size());
    for (const Buffer& buffer : schedule.buffers) {
        unplaced += buffer.pinned ? 0_B : buffer.size;
        largestWord = std::max(largestWord, buffer.pinned.value_or(0_B) + buffer.size);
        if (buffer.window && buffer.window->previous.valid()) {
            const Buffer& before = schedule.buffers[buffer.window->previous];
            words += *before.pinned - before.held().begin != *buffer.pinned - buffer.held().begin
                         ? wordsOfMove
                         : 0;
        }
        // The code that starts and saves it. A trained weight's first values are among its layer's tables.
        size += buffer.storage == Storage::Carried ? 64_B : 0_B;
        size += buffer.role == Role::State && buffer.tensor.valid() ? buffer.size : 0_B;
    }
    std::set<const std::byte*> counted;
    for (const auto& layer : settings) {
        size += layerRecord;
        for (const Table* table : layer->tables()) {
            size += table->values.bytes.empty() || counted.insert(table->values.bytes.data()).second
                        ? alignUp(table->size, 4_B)
                        : 0_B;
        }
        largestWord = std::max({largestWord, layer->constants[0].size, layer->constants[1].size});
    }
    for (const RowLayer& layer : calls.program.layers) {
        largestWord = std::max(largestWord, Bytes(layer.rows));
    }
    std::ranges::for_each(portable, [&](PortableKernel kernel) { size += codeSizeOf(kernel); });
    std::ranges::for_each(cmsis, [&](CmsisKernel kernel) { size += cmsisCodeSize(kernel); });
    return size + ((largestWord + unplaced).value >= UINT16_MAX ? 4_B : 2_B) * words;
}

}  // namespace

Bytes stackBytesOf(const PlanOptions& options) {
    const Bytes ofTraining =
        options.training.mode == Mode::Training ? 256_B : 0_B;  // A call copies its layer's record.
    return ofTraining + (options.device.resolved().kernels == KernelLibrary::CmsisNn ? 1024_B : 512_B);
}

void addProgramSizes(Schedule& schedule) {
    const Device device = schedule.options.device.resolved();
    schedule.programBytes = programBytesOf(schedule);
    schedule.outside.push_back({.name = "stack",
                                .bytes = stackBytesOf(schedule.options),
                                .exact = false,
                                .why = "What the program's loop and its deepest kernel take of the stack, if "
                                       "they are compiled with optimisation."});
    schedule.assumptions.emplace_back(
        fmt::format("The firmware calls the C that `arenascope compile` writes, in place of an interpreter. "
                    "It uses {}. ",
                    device.kernels == KernelLibrary::CmsisNn ? "your CMSIS-NN, 7.0 or later"
                                                             : "portable kernels of its own"));
}

}  // namespace arenascope
