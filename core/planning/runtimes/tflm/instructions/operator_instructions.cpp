#include "core/planning/runtimes/tflm/instructions/operator_instructions.h"

#include "core/planning/runtimes/tflm/instructions/families.h"
#include "core/planning/runtimes/tflm/sdks/sdks.h"

namespace arenascope::tflm {

namespace {

/// No microcontroller holds more, and below it no count of a loop overflows.
constexpr std::int64_t mostTimedElements = std::int64_t{1} << 24;

bool hasPlainSize(const Tensor* tensor) {
    // The other dimensions of an empty tensor have no limit.
    return tensor == nullptr ||
           (!tensor->dynamic && !tensor->encoded && tensor->elements() <= mostTimedElements &&
            (tensor->elements() > 0 || tensor->rank() == 1));
}

/// Indexes and biases aside, all operands have this type.
bool computesIn(const Preparation& kernel, ElementType type) {
    return hasType(kernel.out(), type) &&
           std::ranges::all_of(kernel.operands.inputs, [&](const Tensor* input) {
               return input == nullptr || input->type == type || input->type == ElementType::Int32;
           });
}

}  // namespace

bool hasMeasuredKernels(const Device& device) {
    return device.simd == Simd::Dsp || device.simd == Simd::Helium;
}

std::optional<std::int64_t> instructionsOf(Operands operands, const Device& device) {
    if (!hasMeasuredKernels(device) || !std::ranges::all_of(operands.inputs, hasPlainSize) ||
        !std::ranges::all_of(operands.outputs, hasPlainSize)) {
        return std::nullopt;
    }
    const Preparation kernel(std::move(operands), device, 0);
    Tally tally(device.simd, 1_B);
    if (!tallyBookkeeping(tally, kernel) && !tallyConversion(tally, kernel)) {
        if (kernel.out() == nullptr) {
            return std::nullopt;
        }
        tally = Tally(device.simd, Bytes(bitsOf(kernel.out()->type) / 8));
        const bool isInt8 = computesIn(kernel, ElementType::Int8);
        const bool computes = isInt8 || computesIn(kernel, ElementType::Float32);
        const bool isKnown = (isInt8 && libraryOf(kernel.code(), device) != KernelLibrary::Reference &&
                              tallyCmsisNn(tally, kernel)) ||
                             (computes && (tallyLayer(tally, kernel) || tallyElementwise(tally, kernel))) ||
                             tallyCopy(tally, kernel);
        if (!isKnown) {
            return std::nullopt;
        }
    }
    return tally.total();
}

}  // namespace arenascope::tflm
