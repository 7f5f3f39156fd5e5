// Chirale_TensorFlowLite 2.0.0: TFLite Micro and CMSIS-NN of about the end of 2022, for cores without Helium.

#include <algorithm>

#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"
#include "core/planning/runtimes/tflm/sdks/releases.h"

namespace arenascope::tflm::arduino {
namespace {

using enum OpCode;

constexpr std::size_t lstmIntermediates = 5;

bool runsAsProduct(const Convolution& shape) {
    return shape.hasFilter(1) && shape.rows.stride == 1 && shape.columns.stride == 1 && !shape.isDilated();
}

Bytes windowCopiesOf(const Preparation& kernel, const Convolution& shape) {
    constexpr std::int64_t int16WindowLimit = 512;
    const bool hasDsp = kernel.device.simd == Simd::Dsp;
    const bool int8 = hasType(shape.input, ElementType::Int8);
    if (kernel.code() == DEPTHWISE_CONV_2D) {
        return int8 && hasDsp && cmsis_nn::isPlainDepthwise(shape) ? productOf({2, shape.window()}) : 0_B;
    }
    const bool copies =
        int8 ? !runsAsProduct(shape) : hasDsp && shape.window() < int16WindowLimit && !shape.isDilated();
    return copies ? productOf({4, shape.window()}) : 0_B;
}

void prepareConvolution(Preparation& kernel) {
    const Convolution shape(kernel);
    kernel.keepInInit(60_B);
    kernel.describe({kernel.in(0), kernel.in(1), kernel.out()});
    reference::requestUnpackedWeights(kernel);
    if (isQuantizedType(shape.input)) {
        reference::keepChannelTables(kernel, shape.outputChannels);
        kernel.requestIfAny(windowCopiesOf(kernel, shape), "copies of input windows");
    }
    kernel.describeAll();
}

void prepareDense(Preparation& kernel) {
    kernel.keepInInit(60_B);
    kernel.describeAll();
    // Such a layer runs as a 1 × 1 convolution, with its one scale repeated for each channel.
    if (hasType(kernel.in(0), ElementType::Int8) && rankOf(kernel.out()) > 2 &&
        dimensionOf(kernel.in(1), -1) % 4 == 0) {
        reference::keepChannelTables(kernel, dimensionOf(kernel.out(), -1));
    }
    reference::requestUnpackedWeights(kernel);
}

void describeInputs(Preparation& kernel, std::span<const std::size_t> inputs) {
    for (const std::size_t slot : inputs) {
        kernel.describe({kernel.in(slot)});
    }
}

/// It has an LSTM of its own, each of whose stages describes the operands again.
void prepareLstm(Preparation& kernel) {
    const Tensor* cellState = kernel.in(slots::lstmCellState);
    kernel.keepInInit(384_B);
    kernel.describeAll();
    kernel.describe({kernel.in(slots::lstmWeights.front())});
    if (!hasType(kernel.in(0), ElementType::Int8)) {
        kernel.request(productOf({4, 4, elementsOf(cellState)}), "gates");
        return;
    }
    const auto& intermediates = kernel.operands.intermediates;
    const Tensor* hidden = intermediates.size() == lstmIntermediates ? intermediates.back() : nullptr;
    kernel.describe({cellState, kernel.out()});
    for (int stage = 0; stage < 2; ++stage) {
        kernel.describe({kernel.in(0), kernel.in(slots::lstmHiddenState), hidden});
        describeInputs(kernel, slots::lstmWeights);
    }
    describeInputs(kernel, slots::lstmBiases);
    for (const std::size_t slot : slots::lstmWeights) {
        kernel.keep(4_B * dimensionOf(kernel.in(slot), 0), "sums of weights");
    }
    for (int gate = 0; gate < 4; ++gate) {
        kernel.request(productOf({2, elementsOf(cellState)}), "gate");
    }
    kernel.request(Bytes(elementsOf(cellState)), "hidden state");
}

void amendReferenceKernel(Preparation& kernel) {
    const std::vector<const Tensor*>& inputs = kernel.operands.inputs;
    if (kernel.code() == CONCATENATION) {
        kernel.describe({kernel.out()});
        if (hasType(kernel.out(), ElementType::Int8)) {
            kernel.keep(4_B * std::ssize(inputs), "scales of the inputs");
            kernel.keep(4_B * std::ssize(inputs), "scales of the inputs");
            std::ranges::for_each(inputs, [&](const Tensor* input) { kernel.describe({input}); });
        }
    } else if (kernel.code() == IF) {
        kernel.describeInInvoke({kernel.in(0)});
    } else if (kernel.code() == SELECT_V2) {
        kernel.describeInInvoke({kernel.in(0), kernel.in(1), kernel.in(2), kernel.out()});
    }
}

void checkEarlyConvolution(Preparation& kernel) {
    const Convolution shape(kernel);
    if (kernel.in(2) == nullptr) {
        refuseInSdk(kernel, "has no bias", "fails on in AllocateTensors", "give it a bias of zeros");
    }
    if (kernel.code() != CONV_2D || !isQuantizedType(shape.input) ||
        !hasType(kernel.in(1), ElementType::Int8)) {
        return;
    }
    if (cmsis_nn::isGrouped(kernel, shape)) {
        reportSdkFault(kernel, "has groups", "passes over", "split it into a convolution for each group");
    } else if (hasType(kernel.in(2), ElementType::Int32) && hasType(shape.input, ElementType::Int16)) {
        reportSdkFault(kernel, "has int16 input and an int32 bias", "reads as int64",
                       "convert with int64 biases");
    } else if (hasType(shape.input, ElementType::Int8) && !runsAsProduct(shape)) {
        cmsis_nn::checkLength(kernel, shape, UINT16_MAX);
    }
}

void checkDenseScales(Preparation& kernel) {
    if (!isQuantizedType(kernel.in(0)) || scalesOf(kernel.in(1)) <= 1) {
        return;
    }
    const auto& scales = kernel.in(1)->quantization.scales;
    if (std::ranges::adjacent_find(scales, std::ranges::not_equal_to()) != scales.end()) {
        reportSdkFault(kernel, "has per-channel weights", "scales all like the first channel",
                       "convert with one scale for each dense layer (the converter's "
                       "_experimental_disable_per_channel_quantization_for_dense_layers)");
    }
}

void checkOperator(Preparation& kernel) {
    const auto refuseIf = [&](bool condition, std::string_view cause, std::string_view cure) {
        if (condition) {
            refuseInSdk(kernel, cause, "fails on", cure);
        }
    };
    switch (kernel.code()) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return checkEarlyConvolution(kernel);
        case FULLY_CONNECTED: return checkDenseScales(kernel);
        case TRANSPOSE_CONV:
            return refuseIf(
                hasType(kernel.out(), ElementType::Int16) && kernel.in(slots::transposeConvBias) == nullptr,
                "has int16 input and no bias", "give it a bias of zeros");
        case CAST:
            return refuseIf(kernel.isInvoked && hasType(kernel.out(), ElementType::UInt32), "writes uint32",
                            "use int32 in the model");
        case SELECT_V2: return refuseIf(elementsOf(kernel.out()) == 1, "selects a single value", "use IF");
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            return refuseIf(hasType(kernel.in(0), ElementType::Int8) &&
                                kernel.operands.intermediates.size() != lstmIntermediates,
                            "does not have 5 intermediate tensors",
                            "quantise the model again with the TensorFlow Lite converter");
        case MUL:
            if (hasType(kernel.out(), ElementType::Int16)) {
                reportSdkFault(kernel, "has int16 operands", "never works out the scale for",
                               "quantise it to int8, or leave it in float32");
            }
            return;
        case STRIDED_SLICE:
            if (kernel.options().endIsOffset) {
                reportSdkFault(kernel, "counts its ends from its beginnings", "passes over",
                               "write the ends as positions");
            }
            return;
        default: return;
    }
}

}  // namespace

void prepare(Preparation& kernel, const KernelRules& library) {
    switch (kernel.code()) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return prepareConvolution(kernel);
        case FULLY_CONNECTED: return prepareDense(kernel);
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return prepareLstm(kernel);
        case GATHER_ND: return kernel.describeAll();  // It keeps no copy of its output's shape.
        default: of_2024::prepare(kernel, library); return amendReferenceKernel(kernel);
    }
}

void check(Preparation& kernel) {
    checkOperator(kernel);
    // Its RuntimeShape holds one dimension fewer than upstream's.
    if (reference::highestRankOf(kernel.code()) == reference::shapeCapacity &&
        std::max(rankOf(kernel.in(0)), rankOf(kernel.out())) == reference::shapeCapacity) {
        refuseInSdk(kernel, "has 6 dimensions", "has no room for", "reshape to 5 or fewer");
    }
    if (std::ranges::any_of(kernel.operands.inputs,
                            [](const Tensor* input) { return input != nullptr && input->lookupTable; })) {
        reportSdkFault(kernel, "reads a compressed constant", "cannot unpack", "use the uncompressed model");
    }
}

void addFindings(Schedule& schedule, const ModelNeeds& needs) {
    if (needs.misreadsOfflinePlan) {
        schedule.assumptions.emplace_back(
            "Arduino's library reads the offline plan from its start again for each subgraph, so tensor N of "
            "every subgraph gets the same offset.");
    }
}

}  // namespace arenascope::tflm::arduino
