#include "core/planning/runtimes/compiled/program_size.h"

#include <set>

#include "core/planning/streaming/kernel_calls.h"
#include "core/planning/streaming/kernel_choice.h"
#include "core/planning/streaming/portable_costs.h"

namespace arenascope {
namespace {

/// With memcpy, memmove and memset.
constexpr Bytes loopCode{2200};
constexpr Bytes layerRecord{148};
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

}  // namespace

Bytes programBytesOf(const Schedule& schedule) {
    const Device device = schedule.options.device.resolved();
    const KernelCalls calls(schedule);
    std::set<PortableKernel> portable;
    std::set<CmsisKernel> cmsis;
    std::set<const KernelSettings*> settings;
    std::int64_t words = 0;
    for (const StepIndex step : schedule.steps.indexes()) {
        for (const KernelCall& call : calls.of(step)) {
            words += wordsOfCall;
            if (call.part != nullptr) {
                const KernelChoice choice =
                    chooseKernel(*call.part, call.rows, call.scratch.bytes.size(), device);
                choice.cmsis ? void(cmsis.insert(*choice.cmsis)) : void(portable.insert(call.part->kernel));
                settings.insert(call.part->settings.get());
            }
        }
    }

    Bytes size = loopCode;
    Bytes largestWord(schedule.steps.size());
    for (const Buffer& buffer : schedule.buffers) {
        largestWord = std::max(largestWord, *buffer.pinned + buffer.size);
        if (buffer.window && buffer.window->previous.valid()) {
            const Buffer& before = schedule.buffers[buffer.window->previous];
            words += *before.pinned - before.held().begin != *buffer.pinned - buffer.held().begin
                         ? wordsOfMove
                         : 0;
        }
        size += buffer.role == Role::State && buffer.tensor.valid() ? buffer.size + 32_B : 0_B;
    }
    std::set<const std::byte*> counted;
    for (const KernelSettings* layer : settings) {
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
    return size + (largestWord.value > UINT16_MAX ? 4_B : 2_B) * words;
}

Bytes stackBytesOf(const Device& device) {
    return device.kernels == KernelLibrary::CmsisNn ? 1024_B : 512_B;
}

}  // namespace arenascope
