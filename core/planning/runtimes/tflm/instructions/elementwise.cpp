#include "core/planning/runtimes/tflm/instructions/families.h"

namespace arenascope::tflm {

namespace {

struct UnaryKernel {
    OpCode code;
    PerBuild element;
};

struct BinaryKernel {
    OpCode code;
    PerBuild element;
    PerBuild broadcastElement;
};

const std::array unaryKernels{
    UnaryKernel{OpCode::RELU, {48.6, 49.1, 9.01, 8}},
    UnaryKernel{OpCode::RELU6, {13.9, 10.9, 11.6, 10.5}},
    UnaryKernel{OpCode::LEAKY_RELU, {51.6, 51.1, 8.99, 7.99}},
    UnaryKernel{OpCode::HARD_SWISH, {83.7, 82.5, 13.9, 14}},
    UnaryKernel{OpCode::LOGISTIC, {359, 370, 80.7, 50.9}},
    UnaryKernel{OpCode::TANH, {367, 390, 104, 103}},
};

const std::array binaryKernels{
    BinaryKernel{OpCode::ADD, {95, 98.7, 14.3, 13.2}, {103, 107, 13.3, 12.3}},
    BinaryKernel{OpCode::SUB, {95.2, 103, 14.1, 14.1}, {102, 105, 16.1, 15}},
    BinaryKernel{OpCode::MUL, {53.7, 55.3, 16.3, 14.3}, {51.7, 52.1, 16.2, 15.2}},
    BinaryKernel{OpCode::SQUARED_DIFFERENCE, {109, 113, 7.28, 5.46}, {103, 107, 8.99, 9}},
};

}  // namespace

bool tallyElementwise(Tally& tally, const Preparation& kernel) {
    const std::int64_t elements = elementsOf(kernel.out());
    if (const auto* unary = std::ranges::find(unaryKernels, kernel.code(), &UnaryKernel::code);
        unary != unaryKernels.end()) {
        tally.add(1, {228, 238, 230, 241});
        tally.add(elements, unary->element);
        return true;
    }
    const auto* binary = std::ranges::find(binaryKernels, kernel.code(), &BinaryKernel::code);
    if (binary == binaryKernels.end()) {
        return false;
    }
    if (broadcasts(kernel)) {
        tally.add(1, {882, 901, 735, 741});
        tally.add(elementsBefore(kernel.out(), -1), {52.9, 54, 11.6, 12});
        tally.add(elements, binary->broadcastElement);
    } else {
        tally.add(1, {397, 406, 375, 382});
        tally.add(elements, binary->element);
    }
    return true;
}

bool tallyConversion(Tally& tally, const Preparation& kernel) {
    const auto holdsBytes = [](const Tensor* tensor) {
        return hasType(tensor, ElementType::Int8) || hasType(tensor, ElementType::UInt8);
    };
    const std::int64_t elements = elementsOf(kernel.out());
    if (kernel.code() == OpCode::DEQUANTIZE && holdsBytes(kernel.in())) {
        tally.add(elements, {109, 8.24});
    } else if (kernel.code() != OpCode::QUANTIZE || !holdsBytes(kernel.out())) {
        return false;
    } else if (hasType(kernel.in(), ElementType::Float32)) {
        tally.add(elements, {36.5, 14.3});
    } else if (holdsBytes(kernel.in()) && kernel.in()->type != kernel.out()->type &&
               kernel.in()->quantization.scales == kernel.out()->quantization.scales) {
        // It only flips the top bit.
        tally.add(elements, {4.94, 3.7});
    } else {
        tally.add(elements, {45.3, 46.3});
    }
    tally.add(1, {180, 201});
    return true;
}

}  // namespace arenascope::tflm
