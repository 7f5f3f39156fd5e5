// The custom operators that come with TFLite Micro, apart from its signal library.

#include <algorithm>

#include "core/base/text.h"
#include "core/ir/custom_options.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::custom {
namespace {

void prepareDetection(Preparation& kernel) {
    const CustomOptions options(*kernel.operands.op);
    const std::int64_t detections = options.integer("max_detections");
    const std::int64_t classes = options.integer("num_classes");
    const std::int64_t boxes = dimensionOf(kernel.in(0), 1);
    kernel.keepInInit(112_B);
    kernel.describe({kernel.in(0), kernel.in(1), kernel.in(2)});
    const auto requestWords = [&](std::int64_t perBox, const char* purpose) {
        kernel.request(productOf({4, boxes, perBox}), purpose);
    };
    kernel.request(Bytes(boxes), "active candidates");
    requestWords(4, "decoded boxes");
    kernel.request(productOf({4, dimensionOf(kernel.in(1), 1), dimensionOf(kernel.in(1), 2)}), "scores");
    requestWords(1, "scores of one class");
    requestWords(1, "kept scores");
    requestWords(detections, "scores after suppression");
    requestWords(detections, "sorted scores");
    requestWords(1, "kept indexes");
    requestWords(detections, "sorted indexes");
    requestWords(std::max(classes, detections), "class indexes");
    requestWords(std::min(boxes, detections), "selected boxes");
    for (const Tensor* input : kernel.operands.inputs) {
        if (input != nullptr && input->type != ElementType::Float32) {
            kernel.refuse(
                fmt::format("reads {}, but its kernel takes only float32; put a DEQUANTIZE before it",
                            typeName(input->type)));
        }
    }
}

/// The kernel gives the NPU's driver the address and the size of each operand.
void prepareEthosU(Preparation& kernel) {
    const std::int64_t operands = std::ssize(kernel.operands.inputs) + std::ssize(kernel.operands.outputs);
    kernel.keepInInit(12_B);
    kernel.describe({kernel.in(0)});
    kernel.request(8_B * operands, "addresses of the operands");
    kernel.request(kernel.device.pointerSize * operands, "sizes of the operands");
}

void prepareCircularBuffer(Preparation& kernel) {
    kernel.keepInInit(8_B);
    kernel.describeAll();
    if (!hasType(kernel.in(0), ElementType::Int8)) {
        kernel.refuse("does not read int8, the one type that its kernel takes; quantise the model to int8");
    }
}

/// The first byte of an ancillary tensor says how the weights are packed.
enum class Packing : std::int8_t { LookupTable, Huffman, Pruned };

void keepDecoder(Preparation& kernel, Packing packing, const Tensor* output) {
    const auto isSet = [](std::int64_t zeroPoint) { return zeroPoint != 0; };
    switch (packing) {
        case Packing::LookupTable: return kernel.keep(kernel.byPointerSize(36_B, 72_B), "kernel data");
        case Packing::Huffman: return kernel.keep(kernel.byPointerSize(28_B, 56_B), "kernel data");
        case Packing::Pruned:
            kernel.keep(kernel.byPointerSize(40_B, 80_B), "kernel data");
            if (scalesOf(output) > 1 && std::ranges::any_of(output->quantization.zeroPoints, isSet)) {
                kernel.keep(Bytes(scalesOf(output)), "kernel data");
            }
            return;
    }
    kernel.doubt(Knowledge::Unknown);  // The firmware brings its own decoder.
}

void prepareDecode(Preparation& kernel) {
    const std::size_t outputs = kernel.operands.outputs.size();
    kernel.keep(kernel.device.pointerSize * static_cast<std::int64_t>(outputs), "kernel data");
    for (std::size_t slot = 0; slot < outputs; ++slot) {
        const Tensor* packed = kernel.in(2 * slot);
        const Tensor* ancillary = kernel.in(2 * slot + 1);
        if (!isConstantThere(packed) || !isConstantThere(ancillary)) {
            return kernel.refuse("does not have two constants for each output; compress the model again");
        }
        kernel.describe({packed, ancillary, kernel.out(slot)});
        keepDecoder(kernel, static_cast<Packing>(ancillary->data.front()), kernel.out(slot));
    }
}

}  // namespace

void prepare(Preparation& kernel) {
    const std::string& name = kernel.operands.op->customName;
    if (name == "TFLite_Detection_PostProcess") {
        prepareDetection(kernel);
    } else if (name == "ethos-u") {
        prepareEthosU(kernel);
    } else if (name == "CIRCULAR_BUFFER") {
        prepareCircularBuffer(kernel);
    } else if (name == "TFLM_DECODE") {
        prepareDecode(kernel);
    } else if (name.starts_with("Flex")) {
        kernel.refuse(
            "needs the whole of TensorFlow, which no microcontroller has; convert without Flex "
            "operators (SELECT_TF_OPS)");
        kernel.doubt(Knowledge::Estimated);
    } else if (!prepareSignal(kernel)) {
        kernel.describeAll();
        kernel.doubt(Knowledge::Unknown);
    }
}

}  // namespace arenascope::tflm::custom
