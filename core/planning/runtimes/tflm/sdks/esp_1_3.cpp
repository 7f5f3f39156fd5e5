// esp-tflite-micro 1.3.3 with ESP-NN 1.1.2.

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/allocations.h"
#include "core/planning/runtimes/tflm/kernels/esp_nn.h"
#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm::esp_1_3 {
namespace {

constexpr std::string_view upgrade = "use esp-tflite-micro 1.3.4 or later";

Bytes convolutionScratch(const Convolution& shape) {
    if (esp_nn::isMatrixProduct(shape)) {
        return 32_B + esp_nn::alignedMatrices(shape);
    }
    return 32_B + 4_B * shape.outputChannels + esp_nn::alignedFilter(shape) +
           esp_nn::paddedInput(shape, 2 * shape.columns.paddingBefore(), 2 * shape.rows.paddingBefore());
}

Bytes depthwiseScratch(const Convolution& shape) {
    const std::int64_t channels = shape.inputChannels;
    const bool isPlain3x3 = shape.outputChannels == channels && shape.hasFilter(3);
    if (isPlain3x3 && channels % 16 == 0) {
        return 16_B + esp_nn::depthwiseFilter(shape) + esp_nn::paddedDepthwiseInput(shape);
    }
    const bool widens =
        isPlain3x3 ? channels % 8 == 0 : channels > 0 && shape.outputChannels / channels % 4 == 0;
    return widens ? 16_B + (esp_nn::depthwiseFilter(shape) + bytesOf(shape.input)) * 2 : 32_B;
}

Bytes scratchOf(const Preparation& kernel) {
    if (kernel.device.simd != Simd::Pie) {
        return 0_B;
    }
    const Convolution shape(kernel);
    return kernel.code() == OpCode::CONV_2D ? convolutionScratch(shape) : depthwiseScratch(shape);
}

const Operator& operatorOf(const ModelNeeds& needs, const Allocation& allocation) {
    return needs.model->graphs[allocation.graph].operators[allocation.op];
}

/// The index that overwrites the first word of the options is 0 or -1. As an activation, both mean none.
bool survivesOverwriting(const Operator& op) {
    using enum OpCode;
    return op.code == RESHAPE || (isOneOf(op.code, {ADD, DIV, FULLY_CONNECTED, L2_NORMALIZATION, MUL, SUB}) &&
                                  op.options.activation == Activation::None);
}

void reportOverwrittenOptions(ModelNeeds& needs, const Allocation& writer, const Allocation& options) {
    const Graph& graph = needs.model->graphs[writer.graph];
    const Operator& victim = operatorOf(needs, options);
    if (!hasType(Preparation(operandsOf(graph, graph.operators[writer.op]), needs.device, 0).in(0),
                 ElementType::Int8) ||
        survivesOverwriting(victim)) {
        return;
    }
    const KernelFault fault{
        victim.code == OpCode::SOFTMAX ? Outcome::Refused : Outcome::WrongResults,
        fmt::format("writes past its kernel data in esp-tflite-micro 1.3.3, into the options of {}; {}",
                    operatorLabel(*needs.model, options.graph, options.op), upgrade)};
    std::optional<KernelFault>& own = needs.graphs[writer.graph].kernels[writer.op].fault;
    own = own && own->outcome <= fault.outcome ? own : fault;
}

}  // namespace

void prepare(Preparation& kernel, const KernelRules& library) {
    if (esp_nn::isConvolution(kernel)) {
        esp_nn::prepareWith(kernel, scratchOf);
    } else {
        of_2024::prepare(kernel, library);
    }
}

void check(Preparation& kernel) {
    if (kernel.code() == OpCode::FULLY_CONNECTED && hasType(kernel.in(0), ElementType::Int8) &&
        scalesOf(kernel.in(1)) > 1) {
        reportSdkFault(kernel, "has per-channel weights", "gives a constant output for",
                       fmt::format("convert with one scale for each dense layer, or {}", upgrade));
    }
}

/// CONV_2D writes 4 bytes more than it allocates. They fall into padding, except perhaps for the first kernel
/// data in the tail, which lies right below the last options.
void checkTail(ModelNeeds& needs) {
    Replay replay;
    replay.apply(allocatorObjects(needs.device, AllocatorKind::Plain));
    std::optional<Allocation> options;
    for (const Allocation& allocation : allocationsOf(needs)) {
        const Bytes before = replay.tail();
        replay.apply(allocation);
        if (allocation.stage == Stage::Options) {
            options = allocation;
        } else if (allocation.stage == Stage::Init) {
            const Bytes padding = replay.tail() - before - allocation.bytes;
            if (options && operatorOf(needs, allocation).code == OpCode::CONV_2D && padding < 4_B) {
                reportOverwrittenOptions(needs, allocation, *options);
            }
            return;
        }
    }
}

}  // namespace arenascope::tflm::esp_1_3
