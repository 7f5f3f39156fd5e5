#include "core/planning/runtimes/tflm/kernels/preparation.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace arenascope::tflm {

const Tensor* Preparation::in(std::size_t slot) const {
    return slot < operands.inputs.size() ? operands.inputs[slot] : nullptr;
}

const Tensor* Preparation::out(std::size_t slot) const {
    return slot < operands.outputs.size() ? operands.outputs[slot] : nullptr;
}

void Preparation::keepInInit(Bytes bytes, const char* cause) {
    needs.initial.push_back({cause, bytes});
}

void Preparation::keep(Bytes bytes, const char* cause) {
    needs.prepared.push_back({cause, bytes});
}

void Preparation::describe(std::initializer_list<const Tensor*> tensors) {
    for (const Tensor* tensor : tensors) {
        if (tensor != nullptr) {
            needs.prepared.push_back({.described = tensor});
        }
    }
}

void Preparation::describeAll() {
    for (const auto* tensors : {&operands.inputs, &operands.outputs}) {
        for (const Tensor* tensor : *tensors) {
            describe({tensor});
        }
    }
}

void Preparation::describeInInvoke(std::initializer_list<const Tensor*> tensors) {
    std::ranges::copy_if(tensors, std::back_inserter(needs.describedInInvoke),
                         [&](const Tensor* tensor) { return isInvoked && tensor != nullptr; });
}

void Preparation::request(Bytes bytes, const char* purpose) {
    needs.scratch.push_back({purpose, bytes});
}

void Preparation::requestIfAny(Bytes bytes, const char* purpose) {
    if (bytes > 0_B) {
        request(bytes, purpose);
    }
}

void Preparation::reportFault(Outcome outcome, std::string text) {
    if (!isInvoked && outcome != Outcome::Refused) {
        return;
    }
    if (!needs.fault || outcome < needs.fault->outcome) {
        needs.fault = {outcome, std::move(text)};
    }
}

std::string_view otherKernels(const Preparation& kernel) {
    return std::ranges::count(kernelsOffered(kernel.device.sdk, kernel.device.cpu),
                              KernelLibrary::Reference) > 0
               ? "or build with the reference kernels"
               : "or build upstream TFLite Micro with its reference kernels";
}

bool hasType(const Tensor* tensor, ElementType type) {
    return tensor != nullptr && tensor->type == type;
}

bool isQuantizedType(const Tensor* tensor) {
    return hasType(tensor, ElementType::Int8) || hasType(tensor, ElementType::Int16);
}

std::int64_t rankOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->rank() : 0;
}

std::int64_t elementsOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->elements() : 0;
}

std::int64_t dimensionOf(const Tensor* tensor, std::int32_t axis) {
    const std::int64_t position = axis < 0 ? axis + rankOf(tensor) : axis;
    return position >= 0 && position < rankOf(tensor) ? tensor->shape[static_cast<std::size_t>(position)] : 1;
}

std::int64_t scalesOf(const Tensor* tensor) {
    return tensor == nullptr || tensor->quantization.zeroPoints.empty()
               ? 0
               : std::ssize(tensor->quantization.scales);
}

bool isConstantThere(const Tensor* tensor) {
    return tensor != nullptr && tensor->isConstant() && !tensor->storedAfterFlatbuffer;
}

Bytes bytesOf(const Tensor* tensor) {
    if (tensor == nullptr) {
        return 0_B;
    }
    return tensor->type == ElementType::Int4 ? Bytes(tensor->elements()) : tensor->size();
}

Bytes productOf(std::initializer_list<std::int64_t> factors) {
    std::int64_t product = 1;
    for (const std::int64_t factor : factors) {
        if (factor <= 0) {
            return 0_B;
        }
        if (product > limits::bufferSize.value / factor) {
            fail("its kernel would ask for more than the limit of {}", exactSize(limits::bufferSize));
        }
        product *= factor;
    }
    return Bytes(product);
}

Convolution::Convolution(const Preparation& kernel)
    : input(kernel.in(kernel.code() == OpCode::TRANSPOSE_CONV ? slots::transposeConvInput : 0)),
      inputChannels(dimensionOf(input, 3)),
      outputChannels(dimensionOf(kernel.out(), 3)) {
    const auto along = [&](std::int32_t axis, std::int32_t stride, std::int32_t dilation) {
        return WindowAxis{dimensionOf(input, axis), dimensionOf(kernel.out(), axis),
                          dimensionOf(kernel.in(1), axis), std::max(stride, 1), std::max(dilation, 1)};
    };
    rows = along(1, kernel.options().strideHeight, kernel.options().dilationHeight);
    columns = along(2, kernel.options().strideWidth, kernel.options().dilationWidth);
}

}  // namespace arenascope::tflm
