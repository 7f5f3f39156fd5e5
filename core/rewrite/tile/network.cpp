#include "core/rewrite/tile/network.h"

#include <bit>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/selection.h"
#include "core/ir/operators/window_geometry.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/runtimes/tflm/instructions/operator_instructions.h"
#include "core/rewrite/tile/call_instructions.h"

namespace arenascope::tiling {
namespace {

/// TFLite Micro's SLICE, PAD and CONCATENATION all take these types.
bool canBeCut(const Tensor& tensor) {
    const bool quantized = (tensor.type == ElementType::Int8 || tensor.type == ElementType::Int16) &&
                           tensor.quantization.scales.size() == 1;
    return (quantized || tensor.type == ElementType::Float32) && tensor.rank() == 4 && tensor.shape[0] == 1 &&
           !tensor.dynamic && !tensor.variable && !tensor.isConstant() && !tensor.encoded;
}

/// The filter and the bias are plain constants, which can be split by channel.
bool hasPlainWeights(const Operands& operands) {
    return std::ranges::all_of(std::span(operands.inputs).subspan(1), [](const Tensor* weights) {
        return weights == nullptr || (weights->isConstant() && !weights->encoded && !weights->variable &&
                                      bitsOf(weights->type) % 8 == 0);
    });
}

Device timedDeviceFor(const Device& device) {
    if (tflm::hasMeasuredKernels(device)) {
        return device;
    }
    Device standIn = usualDevice(Cpu::CortexM4);
    // A file for no device in particular may well meet fast kernels.
    if (device.isMicrocontroller && device.kernels == KernelLibrary::Reference) {
        standIn.kernels = device.kernels;
    }
    return standIn;
}

class LayerFinder {
public:
    explicit LayerFinder(const Network& network)
        : network_(network), graph_(network.graph()), flow_(graph_) {}

    [[nodiscard]] Layer layerOf(OperatorIndex index) const {
        const Operator& op = graph_.operators[index];
        const Operands operands = operandsOf(graph_, op);
        Layer layer{.op = index};
        for (std::int32_t slot = 0; const TensorIndex input : op.inputs) {
            if (inHead(input)) {
                layer.inputs.push_back({slot, input});
            }
            layer.keepsItsTurn |= input.valid() && !inHead(input) && !graph_.tensors[input].isConstant();
            ++slot;
        }
        std::ranges::copy_if(op.outputs, std::back_inserter(layer.outputs),
                             [&](TensorIndex output) { return inHead(output); });
        layer.keepsItsTurn |= op.code == OpCode::CUSTOM || !op.children().empty() || layer.outputs.empty() ||
                              layer.outputs.size() != op.outputs.size();
        const OperatorRule* rule = ruleFor(op.code);
        if (rule != nullptr && rule->multiplyAdds != nullptr) {
            layer.multiplyAdds = rule->multiplyAdds(operands);
        }
        if (!layer.keepsItsTurn && op.outputs.size() == 1 && isImage(op.outputs[0]) && rule != nullptr &&
            rule->rowReach != nullptr) {
            classify(layer, operands, *rule);
        }
        return layer;
    }

private:
    [[nodiscard]] bool inHead(TensorIndex tensor) const {
        return tensor.valid() && network_.images[tensor].bytes > 0;
    }
    [[nodiscard]] bool isImage(TensorIndex tensor) const {
        return inHead(tensor) && network_.images[tensor].height > 0;
    }

    void classify(Layer& layer, const Operands& operands, const OperatorRule& rule) const {
        const std::optional<RowReach> reach = rule.rowReach(operands);
        const ChannelRule channels = channelRuleOf(operands);
        if (reach && reach->kind == RowReach::RowWise) {
            describeRowWise(layer, operands);
            layer.channelWise =
                layer.kind && operands.inputs.size() == 1 && channels == ChannelRule::Separate;
            return;
        }
        if (!reach || layer.inputs.size() != 1 ||
            std::cmp_not_equal(layer.inputs[0].slot, rule.weights.value_or(WeightRoles()).input) ||
            !isImage(layer.inputs[0].tensor)) {
            return;
        }
        layer.kind = reach->kind;
        layer.window = imagePadding(*operands.op).value_or(Window{*reach});
        layer.inputs[0].byRows = true;
        layer.channelWise = channels == ChannelRule::Separate && hasPlainWeights(operands);
        if (reach->kind == RowReach::Windowed) {
            describeWindow(layer, operands, rule.weights.has_value());
            layer.splitsChannels = channels == ChannelRule::Chooses &&
                                   rule.weights.value_or(WeightRoles()).channelAxis == 0 &&
                                   hasPlainWeights(operands);
        }
    }

    void describeRowWise(Layer& layer, const Operands& operands) const {
        const std::int32_t height = operands.output().shape[1];
        bool readsRows = false;
        for (const TensorIndex input : operands.op->inputs) {
            if (!input.valid()) {
                return;
            }
            const Shape& shape = graph_.tensors[input].shape;
            const bool byRows = isImage(input) && shape[1] == height;
            if (!byRows && shape.size() >= 3 && shape[shape.size() - 3] != 1) {
                return;
            }
            readsRows = readsRows || byRows;
        }
        if (readsRows) {
            layer.kind = RowReach::RowWise;

            for (Layer::Input& input : layer.inputs) {
                input.byRows = network_.images[input.tensor].height == height;
            }
        }
    }

    /// For a PAD that adds only rows and columns of zeroes.
    [[nodiscard]] std::optional<Window> imagePadding(const Operator& op) const {
        const OperatorRule* rule = ruleFor(op.code);
        if (rule == nullptr || rule->rowReach == nullptr || !isImage(op.inputs[0]) ||
            !isImage(op.outputs[0])) {
            return std::nullopt;
        }
        const Operands operands = operandsOf(graph_, op);
        const std::optional<RowReach> reach = rule->rowReach(operands);
        if (!reach || reach->kind != RowReach::Padding) {
            return std::nullopt;
        }
        const auto left = static_cast<std::int32_t>(assemblyOf(operands).parts.front()[2].start);
        return Window{*reach, left, operands.output().shape[2] - operands.input().shape[2] - left, false,
                      true};
    }

    void describeWindow(Layer& layer, const Operands& operands, bool convolves) const {
        const Operator& op = *operands.op;
        const WindowAxis columns = windowGeometry(operands).columns;
        layer.window.left = static_cast<std::int32_t>(columns.padding);
        layer.window.allowsPad = convolves;
        TensorIndex& input = layer.inputs[0].tensor;
        const OperatorIndex before = flow_.producer[input];
        if (convolves && op.options.padding == Padding::Valid && before.valid() &&
            flow_.readers[input].size() == 1 && !network_.images[input].isOutput) {
            if (const auto padding = imagePadding(graph_.operators[before])) {
                layer.foldedPad = before;
                layer.window.top = padding->top;
                layer.window.left = padding->left;
                input = graph_.operators[before].inputs[0];
            }
        }
        const std::int32_t width = network_.images[input].width;
        const std::int64_t reach = (columns.output - 1) * columns.stride + columns.span();
        layer.window.right =
            static_cast<std::int32_t>(std::max<std::int64_t>(reach - width - layer.window.left, 0));
        const WindowAxis same =
            slideWindow(width, static_cast<std::int32_t>(columns.filter), op.options.strideWidth,
                        static_cast<std::int32_t>(columns.dilation), Padding::Same);
        layer.window.allowsSame = same.output == columns.output && same.padding == layer.window.left;

        for (const Tensor* weights : std::span(operands.inputs).subspan(1)) {
            layer.weightBytes += weights != nullptr ? std::ssize(weights->data) : 0;
        }
    }

    const Network& network_;
    const Graph& graph_;
    Dataflow flow_;
};

}  // namespace

Network::Network(const Schedule& schedule)
    : model(schedule.model),
      images(graph().tensors.size()),
      timedDevice(timedDeviceFor(schedule.options.device.resolved())),
      hasEstimate(instructionsOf(schedule) > 0) {
    for (const Buffer& buffer : schedule.buffers) {
        if (!buffer.arena.valid() || buffer.graph != mainGraph || !buffer.tensor.valid()) {
            continue;
        }
        alignment = buffer.alignment.value;
        Image& image = images[buffer.tensor];
        image.bytes = buffer.size.value;
        if (const Tensor& tensor = graph().tensors[buffer.tensor]; canBeCut(tensor)) {
            image = {image.bytes, tensor.shape[1], tensor.shape[2], tensor.shape[3], bitsOf(tensor.type) / 8};
        }
    }
    for (const TensorIndex input : graph().inputs) {
        images[input].isInput = true;
    }
    for (const TensorIndex output : graph().outputs) {
        images[output].isOutput = true;
    }
    const LayerFinder finder(*this);
    IndexedVector<OperatorIndex, bool> folded(graph().operators.size());
    for (const OperatorIndex op : graph().operators.indexes()) {
        instructions += instructionsOfOperator(*this, operandsOf(graph(), graph().operators[op]));
        if (const OperatorIndex pad = layers.emplace_back(finder.layerOf(op)).foldedPad; pad.valid()) {
            folded[pad] = true;
        }
    }
    std::erase_if(layers, [&](const Layer& layer) -> bool { return folded[layer.op]; });
    for (const LayerIndex index : layers.indexes()) {
        multiplyAdds += layers[index].multiplyAdds;
        for (const TensorIndex output : layers[index].outputs) {
            images[output].producer = index;
        }
        for (const Layer::Input& input : layers[index].inputs) {
            images[input.tensor].readers.push_back(index);
        }
    }
}

}  // namespace arenascope::tiling
