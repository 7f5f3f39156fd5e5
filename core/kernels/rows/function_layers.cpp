#include <map>
#include <numeric>

#include "core/base/error.h"
#include "core/kernels/activation.h"
#include "core/kernels/kernel.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

// The layers that map each value by itself.

RowLayer mappingLayer(const Lowering& lowering, PortableKernel kernel, KernelSettings settings,
                      std::int32_t slot = 0) {
    const Tensor& output = lowering.operands.output();
    const std::int32_t rows = rowCountOf(output.shape);
    settings.fields.output_channels = static_cast<std::int32_t>(output.elements() / rows);
    return lowering.rowByRow(kernel, rows, std::move(settings), slot);
}

PortableKernel realFunctionKernelOf(const Operator& op) {
    using enum OpCode;
    using enum PortableKernel;
    static const std::map<OpCode, PortableKernel> kernels{{ABS, AbsF32},
                                                          {CEIL, CeilF32},
                                                          {ELU, EluF32},
                                                          {EXP, ExpF32},
                                                          {FLOOR, FloorF32},
                                                          {GELU, GeluF32},
                                                          {HARD_SWISH, HardSwishF32},
                                                          {LEAKY_RELU, LeakyReluF32},
                                                          {LOG, LogF32},
                                                          {LOGISTIC, LogisticF32},
                                                          {NEG, NegateF32},
                                                          {RELU, ClampF32},
                                                          {RELU6, ClampF32},
                                                          {RELU_0_TO_1, ClampF32},
                                                          {RELU_N1_TO_1, ClampF32},
                                                          {ROUND, RoundF32},
                                                          {RSQRT, RsqrtF32},
                                                          {SQRT, SqrtF32},
                                                          {SQUARE, SquareF32},
                                                          {TANH, TanhF32}};
    const auto found = kernels.find(op.code);
    require(found != kernels.end(), "it has no kernel from float32 to float32");
    return op.code == GELU && op.options.approximate ? ApproximateGeluF32 : found->second;
}

}  // namespace

RowLayer lookUpLayer(const Lowering& lowering, std::int32_t slot) {
    constexpr std::int32_t byteValues = 256;
    std::array<std::uint8_t, byteValues> everyByte{};
    std::iota(everyByte.begin(), everyByte.end(), 0);
    Operands operands = lowering.operands;
    std::vector<Tensor> inputs(operands.inputs.size());
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        inputs[at] = operands.input(at);
        inputs[at].shape = {1};
        operands.inputs[at] = &inputs[at];
    }
    Tensor output = operands.output();
    operands.outputs = {&output};
    output.shape = inputs[slot].shape = {byteValues};
    inputs[slot].data = std::as_bytes(std::span(everyByte));
    require(inputs[slot].quantization.scales.size() <= 1 && output.quantization.scales.size() <= 1,
            "it is quantised channel by channel");
    return mappingLayer(lowering, PortableKernel::LookUp,
                        {.weights = Table::of(ElementType::UInt8, resultsOnConstants(operands).front().data)},
                        slot);
}

RowLayer lowerFunction(const Lowering& lowering) {
    using enum PortableKernel;
    const Operator& op = *lowering.operands.op;
    const Tensor& input = lowering.operands.input();
    const Tensor& output = lowering.operands.output();
    const bool readsReals = input.type == ElementType::Float32;
    const bool makesReals = output.type == ElementType::Float32;
    if (!readsReals && !makesReals) {
        return lookUpLayer(lowering, 0);
    }
    KernelSettings settings;
    as_layer& fields = settings.fields;
    if (readsReals && makesReals) {
        const PortableKernel kernel = realFunctionKernelOf(op);
        if (kernel == ClampF32 || kernel == HardSwishF32) {
            const auto range = kernel == ClampF32 ? rectifierRange(op.code) : floatRange(Activation::Relu6);
            fields.real_low = range.low;
            fields.real_high = range.high;
        }
        fields.factor = op.options.alpha;
        return mappingLayer(lowering, kernel, std::move(settings));
    }
    require(op.code == (readsReals ? OpCode::QUANTIZE : OpCode::DEQUANTIZE), "it changes the type");
    const AffineMap map(readsReals ? output : input);
    fields.factor = map.scale;
    if (makesReals) {
        fields.input.zero = map.zeroPoint;
        return mappingLayer(lowering, input.type == ElementType::Int8 ? DequantizeS8 : DequantizeU8,
                            std::move(settings));
    }
    const auto storable = quantizedRange(Activation::None, output);
    fields.output.zero = map.zeroPoint;
    fields.real_low = static_cast<float>(storable.low - map.zeroPoint);
    fields.real_high = static_cast<float>(storable.high - map.zeroPoint);
    return mappingLayer(lowering, Quantize, std::move(settings));
}

}  // namespace arenascope
