#include "core/workflows/sandbox/network_sketch.h"

#include <map>

#include "core/base/error.h"
#include "core/model_file/building/network.h"
#include "core/model_file/model_reader.h"

namespace arenascope {
namespace {

void requireSuitedInputs(const SketchLayer& layer, const std::vector<Shape>& shapes) {
    using enum LayerKind;
    const auto gives = [&](std::size_t input) {
        return fmt::format("{} gives {}", layer.inputs[input],
                           fmt::join(std::span(shapes[input]).subspan(1), "×"));
    };
    const bool isImage = shapes.front().size() == 4;
    const bool needsImage =
        layer.kind == Conv || layer.kind == Depthwise || layer.kind == Pool || layer.kind == Mean;
    require(isImage || !needsImage, "{} needs an image, but {} values in a row", layer.name, gives(0));
    require(!isImage || layer.kind != Dense, "{} needs a flatten or a mean before it, since {}", layer.name,
            gives(0));
    require(layer.kind != Add || shapes.front() == shapes.back(),
            "{} needs inputs of one shape, but {} and {}", layer.name, gives(0), gives(shapes.size() - 1));

    constexpr std::int64_t mostWeights = 4'000'000;
    const std::int64_t weights = std::int64_t{layer.channels} * shapes.front().back() *
                                 (layer.kind == Conv ? layer.kernel * layer.kernel : 1);
    require(weights <= mostWeights, "{} would have {} weights; the sandbox takes up to {} in a layer",
            layer.name, groupedDigits(weights), groupedDigits(mostWeights));
}

TensorIndex buildLayer(Network& network, const SketchLayer& layer, const std::vector<TensorIndex>& from) {
    switch (layer.kind) {
        case LayerKind::Conv:
            return network.conv(from[0], layer.channels, layer.kernel, layer.stride, layer.activation);
        case LayerKind::Depthwise: return network.depthwise(from[0], layer.stride);
        case LayerKind::Pool: return network.pool(from[0]);
        case LayerKind::Dense: return network.dense(from[0], layer.channels, layer.activation);
        case LayerKind::Flatten: return network.flatten(from[0]);
        case LayerKind::Mean: return network.globalMean(from[0]);
        case LayerKind::Softmax: return network.softmax(from[0]);
        case LayerKind::Add: return network.add(from[0], from.at(1), layer.activation);
        default: return network.concatenate(from);
    }
}

/// The builder numbers its layers as it makes them, while a sketch's keep their names through all edits.
void nameLastLayer(Graph& graph, const std::string& name) {
    const Operator& op = graph.operators.back();
    const std::string given = std::exchange(graph.tensors[op.outputs.front()].name, name);
    for (const TensorIndex input : op.inputs) {
        if (Tensor& tensor = graph.tensors[input]; tensor.isConstant() && tensor.name.starts_with(given)) {
            tensor.name.replace(0, given.size(), name);
        }
    }
}

SketchLayer sketchLayerOf(const Graph& graph, const Operator& op) {
    static const std::map<OpCode, LayerKind> kinds{
        {OpCode::CONV_2D, LayerKind::Conv},        {OpCode::DEPTHWISE_CONV_2D, LayerKind::Depthwise},
        {OpCode::MAX_POOL_2D, LayerKind::Pool},    {OpCode::FULLY_CONNECTED, LayerKind::Dense},
        {OpCode::RESHAPE, LayerKind::Flatten},     {OpCode::MEAN, LayerKind::Mean},
        {OpCode::SOFTMAX, LayerKind::Softmax},     {OpCode::ADD, LayerKind::Add},
        {OpCode::CONCATENATION, LayerKind::Concat}};
    require(kinds.contains(op.code), "there is no such layer");
    const Tensor& output = graph.tensors[op.outputs.at(0)];
    SketchLayer layer{.name = output.name,
                      .kind = kinds.at(op.code),
                      .stride = op.options.strideHeight,
                      .activation = op.options.activation};
    for (const TensorIndex input : op.inputs) {
        if (input.valid() && !graph.tensors[input].isConstant()) {
            layer.inputs.push_back(graph.tensors[input].name);
        }
    }
    const std::size_t wanted = layer.kind == LayerKind::Add      ? 2
                               : layer.kind == LayerKind::Concat ? op.inputs.size()
                                                                 : 1;
    require(layer.inputs.size() == wanted && output.rank() > 1,
            "it has other operands than a layer of the sandbox");
    if (layer.kind == LayerKind::Conv || layer.kind == LayerKind::Dense) {
        layer.channels = output.shape.back();
    }
    if (layer.kind == LayerKind::Conv) {
        layer.kernel = graph.tensors[op.inputs.at(1)].shape.at(1);
    }
    return layer;
}

/// Whether they have the same options, and operands of the same types and shapes.
bool areAlike(const Graph& graph, const Graph& other, OperatorIndex index) {
    const auto areAlikeTensors = [&](TensorIndex mine, TensorIndex theirs) {
        return mine.valid() && graph.tensors[mine].description() == other.tensors[theirs].description();
    };
    const Operator& mine = graph.operators[index];
    const Operator& theirs = other.operators[index];
    return mine.options == theirs.options &&
           std::ranges::equal(mine.inputs, theirs.inputs, areAlikeTensors) &&
           std::ranges::equal(mine.outputs, theirs.outputs, areAlikeTensors);
}

}  // namespace

std::ptrdiff_t NetworkSketch::positionOf(const std::string& name) const {
    const auto found = std::ranges::find(layers, name, &SketchLayer::name);
    require(found != layers.end(), "'{}' is no layer of the network", name);
    return found - layers.begin();
}

bool NetworkSketch::isRead(const std::string& name) const {
    return std::ranges::any_of(layers, [&](const SketchLayer& layer) { return layer.reads(name); });
}

NetworkSketch smallNetwork() {
    using enum LayerKind;
    return {.layers = {{"input", Input, {}, 3},
                       {"conv1", Conv, {"input"}, 8, 3, 1, Activation::Relu},
                       {"conv2", Conv, {"conv1"}, 8, 3, 1, Activation::Relu},
                       {"mean1", Mean, {"conv2"}},
                       {"dense1", Dense, {"mean1"}, 4}}};
}

ModelPtr modelOf(const NetworkSketch& network, const std::string& fileName) {
    require(network.layers.size() > 1, "a network needs a layer besides its input");
    require(std::ssize(network.layers) <= NetworkSketch::mostLayers, "the sandbox takes up to {} layers",
            NetworkSketch::mostLayers);
    Network built(1);
    const SketchLayer& input = network.layers.front();
    std::map<std::string, TensorIndex> tensors{
        {input.name, built.input({1, network.height, network.width, input.channels})}};
    built.builder[tensors[input.name]].name = input.name;
    for (const SketchLayer& layer : std::span(network.layers).subspan(1)) {
        std::vector<TensorIndex> from;
        std::vector<Shape> shapes;
        for (const std::string& name : layer.inputs) {
            require(tensors.contains(name), "{} reads {}, so it cannot run before it", layer.name, name);
            shapes.push_back(built.builder[from.emplace_back(tensors[name])].shape);
        }
        requireSuitedInputs(layer, shapes);
        tensors[layer.name] = within(layer.name, [&] { return buildLayer(built, layer, from); });
        nameLastLayer(built.builder.graph(), layer.name);
        if (!network.isRead(layer.name)) {
            built.builder.output(tensors[layer.name]);
        }
    }
    return parseModel(copyToSharedData(asData(built.builder.serialize())), fileName);
}

NetworkSketch networkSketchOf(const Model& model) {
    return within(model.name + " cannot be edited in the sandbox", [&] {
        const Graph& graph = model.graphs[mainGraph];
        require(model.graphs.size() == 1 && graph.inputs.size() == 1 &&
                    graph.tensors[graph.inputs[0]].rank() == 4,
                "it must have one subgraph, and one image as its input");
        require(std::ssize(graph.operators) < NetworkSketch::mostLayers, "it has {} layers or more",
                NetworkSketch::mostLayers);
        const Tensor& input = graph.tensors[graph.inputs[0]];
        NetworkSketch network{
            input.shape[1], input.shape[2], {{input.name, LayerKind::Input, {}, input.shape[3]}}};
        for (const OperatorIndex op : graph.operators.indexes()) {
            within(operatorLabel(model, mainGraph, op), [&] {
                SketchLayer layer = sketchLayerOf(graph, graph.operators[op]);
                require(!layer.name.empty() && !network.has(layer.name), "its output has no name of its own");
                network.layers.push_back(std::move(layer));
            });
        }
        const ModelPtr rebuilt = modelOf(network, model.name);
        for (const OperatorIndex op : graph.operators.indexes()) {
            require(areAlike(graph, rebuilt->graphs[mainGraph], op),
                    "{} has types, shapes or options that a layer of the sandbox cannot have",
                    operatorLabel(model, mainGraph, op));
        }
        return network;
    });
}

Shape shapeOfLayer(const Model& model, const std::string& name) {
    const auto& tensors = model.graphs[mainGraph].tensors;
    const auto found = std::ranges::find(tensors, name, &Tensor::name);
    require(found != tensors.end(), "'{}' is no layer of the network", name);
    return found->shape;
}

}  // namespace arenascope
