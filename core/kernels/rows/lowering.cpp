#include "core/kernels/rows/lowering.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/activation.h"

namespace arenascope {

PortableKernel Lowering::kernelByType(PortableKernel quantized, PortableKernel real, std::size_t slot) const {
    const Tensor& input = operands.input(slot);
    const Tensor& output = operands.output();
    require(input.type == output.type && input.type != ElementType::UInt8,
            "it makes {} from {}, and only int8 and float32 have kernels", typeName(output.type),
            typeName(input.type));
    require(
        input.type == ElementType::Float32 || (input.quantization.present() && output.quantization.present()),
        "it has int8 values without a scale");
    return input.type == ElementType::Int8 ? quantized : real;
}

KernelSettings Lowering::outputSettings() const {
    const Activation activation = operands.options().activation;
    require(activation <= Activation::Relu6, "its fused activation is no ReLU");
    KernelSettings settings;
    if (operands.output().type == ElementType::Float32) {
        settings.fields.real_low = floatRange(activation).low;
        settings.fields.real_high = floatRange(activation).high;
    } else {
        const auto [low, high] = quantizedRange(activation, operands.output());
        settings.fields.low = low;
        settings.fields.high = high;
        settings.fields.output.zero = AffineMap(operands.output()).zeroPoint;
    }
    return settings;
}

RowLayer Lowering::rowByRow(PortableKernel kernel, std::int32_t rows, KernelSettings settings,
                            std::int32_t slot) const {
    const RowSource source{.slot = slot, .rows = rows, .rowSize = operands.input(slot).size() / rows};
    return {.rows = rows,
            .rowSize = operands.output().size() / rows,
            .parts = {
                {kernel, {0, rows}, {source}, std::make_shared<const KernelSettings>(std::move(settings))}}};
}

RowLayer LoweringRule::checkedLayer(const Lowering& lowering) const {
    const Tensor& output = lowering.operands.output(lowering.outputSlot);
    requireCompilable(output);
    const Shape shape =
        ruleFor(lowering.operands.op->code)->outputShapes(lowering.operands).at(lowering.outputSlot);
    require(withoutOnes(shape) == withoutOnes(output.shape), "its output has the wrong shape");
    return lower(lowering);
}

std::optional<LoweringRule> loweringRuleOf(OpCode code) {
    using enum OpCode;
    constexpr std::string_view streams = "streams";
    switch (code) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return LoweringRule{lowerConvolution, streams};
        case TRANSPOSE_CONV: return LoweringRule{lowerTransposedConvolution, streams};
        case FULLY_CONNECTED: return LoweringRule{lowerDense, streams};
        case AVERAGE_POOL_2D:
        case MAX_POOL_2D: return LoweringRule{lowerPool, streams};
        case RESIZE_BILINEAR:
        case RESIZE_NEAREST_NEIGHBOR: return LoweringRule{lowerResize, streams};
        case MEAN:
        case SUM: return LoweringRule{lowerTotal, streams};
        case SOFTMAX: return LoweringRule{lowerSoftmax, streams};
        case ABS:
        case CEIL:
        case DEQUANTIZE:
        case ELU:
        case EXP:
        case FLOOR:
        case GELU:
        case HARD_SWISH:
        case LEAKY_RELU:
        case LOG:
        case LOGISTIC:
        case NEG:
        case QUANTIZE:
        case RELU:
        case RELU6:
        case RELU_0_TO_1:
        case RELU_N1_TO_1:
        case ROUND:
        case RSQRT:
        case SQRT:
        case SQUARE:
        case TANH: return LoweringRule{lowerFunction, streams};
        case ADD:
        case DIV:
        case MAXIMUM:
        case MINIMUM:
        case MUL:
        case PRELU:
        case SQUARED_DIFFERENCE:
        case SUB: return LoweringRule{lowerCombination, streams};
        case SLICE:
        case SPLIT:
        case SPLIT_V:
        case STRIDED_SLICE:
        case UNPACK:
        case REVERSE_V2: return LoweringRule{lowerSelection, streams};
        case CONCATENATION:
        case PACK:
        case PAD:
        case PADV2: return LoweringRule{lowerAssembly, streams};
        case TRANSPOSE: return LoweringRule{lowerTranspose, "whole"};
        case EXPAND_DIMS:
        case RESHAPE:
        case SQUEEZE: return LoweringRule{nullptr, "no code"};
        case ASSIGN_VARIABLE:
        case CALL_ONCE:
        case READ_VARIABLE:
        case VAR_HANDLE: return LoweringRule{nullptr, "state"};
        default: return std::nullopt;
    }
}

std::optional<std::size_t> rowAxisOf(const Shape& shape) {
    const auto axis = static_cast<std::size_t>(
        std::ranges::find_if(shape, [](std::int32_t size) { return size != 1; }) - shape.begin());
    return axis + 1 < shape.size() ? std::optional(axis) : std::nullopt;
}

std::int32_t rowCountOf(const Shape& shape) {
    const std::optional<std::size_t> axis = rowAxisOf(shape);
    return axis ? shape[*axis] : 1;
}

as_scale scaleOf(const Requantizer& requantizer) {
    return {requantizer.zeroPoint, requantizer.multiplier.mantissa, requantizer.multiplier.shift};
}

void setLoops(KernelSettings& settings, Loop origin, const Loop& rowLoop, const std::vector<Loop>& inner) {
    std::vector<Loop> loops{origin, rowLoop};
    for (const Loop& loop : std::span(inner).first(inner.size() - 1)) {
        if (loop.count > 1) {
            loops.front().count *= loop.count;
            loops.push_back(loop);
        }
    }
    loops.push_back(inner.back());
    std::vector<std::int32_t> places;
    for (const Loop& loop : loops) {
        places.push_back(static_cast<std::int32_t>(loop.count));
        places.insert(places.end(), loop.steps.begin(), loop.steps.end());
    }
    settings.fields.loops = static_cast<std::int32_t>(loops.size());
    settings.places = Table::of(ElementType::Int32, places);
}

void requireCompilable(const Tensor& tensor) {
    using enum ElementType;
    require(tensor.type == Float32 || tensor.type == Int8 || tensor.type == UInt8,
            "it has {} values, and only int8 and float32 have kernels", typeName(tensor.type));
    require(!tensor.dynamic && tensor.elements() > 0, "it has a tensor that is empty, or sized at run time");
    require(!tensor.variable && !tensor.encoded, "it has a variable, sparse or compressed tensor");
    require(tensor.size() <= limits::compiledBytes, "it has a tensor past the limit of {}",
            roundedSize(limits::compiledBytes));
}

}  // namespace arenascope
