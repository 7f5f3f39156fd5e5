#include "core/rewrite/tile/network.h"

#include <bit>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/selection.h"
#include "core/ir/operators/window_geometry.h"

namespace arenascope::tiling {
namespace {

/// TFLite Micro's SLICE, PAD and CONCATENATION all take these types.
bool canBeCut(const Tensor& tensor) {
    const bool quantized = (tensor.type == ElementType::Int8 || tensor.type == ElementType::Int16) &&
                           tensor.quantization.scales.size() == 1;
    return (quantized || tensor.type == ElementType::Float32) && tensor.rank() == 4 && tensor.shape[0] == 1 &&
           !tensor.dynamic && !tensor.variable && !tensor.isConstant() && !tensor.encoded;
}

bool isRowWise(const Operator& op) {
    using enum OpCode;
    if (op.code == CONCATENATION) {
        return op.options.axis == 2 || op.options.axis == 3 || op.options.axis == -1 || op.options.axis == -2;
    }
    return isOneOf(op.code, {ADD,   SUB,      MUL,        DIV,        MAXIMUM, MINIMUM,    SQUARED_DIFFERENCE,
                             PRELU, RELU,     RELU6,      LEAKY_RELU, ELU,     HARD_SWISH, LOGISTIC,
                             TANH,  ABS,      NEG,        SQRT,       RSQRT,   SQUARE,     EXP,
                             LOG,   QUANTIZE, DEQUANTIZE, CAST,       SOFTMAX});
}

/// The filter and the bias are plain constants, which can be split by channel.
bool hasPlainWeights(const Operands& operands) {
    return std::ranges::all_of(std::span(operands.inputs).subspan(1), [](const Tensor* weights) {
        return weights == nullptr || (weights->isConstant() && !weights->encoded && !weights->variable &&
                                      bitsOf(weights->type) % 8 == 0);
    });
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
        if (!layer.keepsItsTurn && op.outputs.size() == 1 && isImage(op.outputs[0])) {
            classify(layer, operands);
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

    void classify(Layer& layer, const Operands& operands) const {
        using enum OpCode;
        const Operator& op = *operands.op;
        if (isRowWise(op)) {
            return describeRowWise(layer, operands);
        }
        const std::int32_t imageSlot = op.code == TRANSPOSE_CONV ? 2 : 0;
        if (layer.inputs.size() != 1 || layer.inputs[0].slot != imageSlot ||
            !isImage(layer.inputs[0].tensor)) {
            return;
        }
        if (isOneOf(op.code, {CONV_2D, DEPTHWISE_CONV_2D, AVERAGE_POOL_2D, MAX_POOL_2D})) {
            describeWindow(layer, operands);
        } else if (isOneOf(op.code, {RESIZE_NEAREST_NEIGHBOR, RESIZE_BILINEAR, TRANSPOSE_CONV})) {
            describeEnlargement(layer, operands);
        } else if (const auto padding = imagePadding(op)) {
            layer.kind = Layer::Padding;
            layer.window = *padding;
            layer.channelWise = true;
        }
        layer.inputs[0].byRows = layer.kind != Layer::Whole;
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
            layer.kind = Layer::RowWise;
            layer.channelWise = operands.inputs.size() == 1 && operands.op->code != OpCode::SOFTMAX;
            for (Layer::Input& input : layer.inputs) {
                input.byRows = network_.images[input.tensor].height == height;
            }
        }
    }

    /// For a PAD that adds only rows and columns of zeroes.
    [[nodiscard]] std::optional<Window> imagePadding(const Operator& op) const {
        if (op.code != OpCode::PAD || op.inputs.size() != 2 || !isImage(op.inputs[0])) {
            return std::nullopt;
        }
        const Operands operands = operandsOf(graph_, op);
        const Tensor& from = operands.input();
        const Tensor& to = operands.output();
        if (!operands.input(1).isConstant() || !isImage(op.outputs[0]) || from.shape[3] != to.shape[3] ||
            from.quantization != to.quantization) {
            return std::nullopt;
        }
        const std::vector<AxisRange> inside = assemblyOf(operands).parts.front();
        const auto left = static_cast<std::int32_t>(inside[2].start);
        return Window{.top = static_cast<std::int32_t>(inside[1].start),
                      .left = left,
                      .right = to.shape[2] - from.shape[2] - left,
                      .allowsPad = true};
    }

    void describeWindow(Layer& layer, const Operands& operands) const {
        const Operator& op = *operands.op;
        const WindowGeometry geometry = windowGeometry(operands);
        const WindowAxis& columns = geometry.columns;
        const bool convolves = op.code == OpCode::CONV_2D || op.code == OpCode::DEPTHWISE_CONV_2D;
        layer.kind = Layer::Windowed;
        layer.window = {.stride = static_cast<std::int32_t>(geometry.rows.stride),
                        .span = static_cast<std::int32_t>(geometry.rows.span()),
                        .top = static_cast<std::int32_t>(geometry.rows.padding),
                        .left = static_cast<std::int32_t>(columns.padding),
                        .allowsPad = convolves};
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

        const bool plain = hasPlainWeights(operands);
        layer.splitsChannels =
            op.code == OpCode::CONV_2D && plain && operands.input(1).shape[3] == geometry.inputChannels;
        layer.channelWise =
            op.code != OpCode::CONV_2D && plain && geometry.inputChannels == geometry.outputChannels;
        for (const Tensor* weights : std::span(operands.inputs).subspan(1)) {
            layer.weightBytes += weights != nullptr ? std::ssize(weights->data) : 0;
        }
    }

    static void describeEnlargement(Layer& layer, const Operands& operands) {
        const Operator& op = *operands.op;
        const std::int32_t from = operands.input(layer.inputs[0].slot).shape[1];
        const std::int32_t factor = operands.output().shape[1] / from;
        if (factor * from != operands.output().shape[1]) {
            return;
        }
        if (op.code == OpCode::TRANSPOSE_CONV) {
            const std::int32_t beyond = operands.input(1).shape[1] - factor;
            if (op.options.strideHeight == factor &&
                (beyond == 0 || (beyond > 0 && op.options.padding == Padding::Same))) {
                layer.kind = Layer::Enlarging;
                layer.enlargement = {factor, beyond - beyond / 2, beyond / 2};
            }
            return;
        }
        // Only with a power of two are the positions that a resize samples free of rounding.
        if (!op.options.alignCorners && std::has_single_bit(static_cast<std::uint32_t>(factor))) {
            layer.kind = Layer::Enlarging;
            layer.enlargement = {.factor = factor};
            if (op.code == OpCode::RESIZE_BILINEAR) {
                layer.enlargement = op.options.halfPixelCenters ? Enlargement{factor, factor / 2, factor / 2}
                                                                : Enlargement{factor, 0, factor - 1};
            }
        }
    }

    const Network& network_;
    const Graph& graph_;
    Dataflow flow_;
};

}  // namespace

Network::Network(const Schedule& schedule) : model(schedule.model), images(graph().tensors.size()) {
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
