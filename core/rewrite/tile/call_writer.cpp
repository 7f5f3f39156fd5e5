#include "core/rewrite/tile/call_writer.h"

#include <numeric>

#include "core/ir/tile_names.h"
#include "core/planning/analysis/labels.h"

namespace arenascope::tiling {
namespace {

constexpr std::int32_t rowAxis = 1;
constexpr std::int32_t channelAxis = 3;

/// The version of SLICE, SPLIT_V, PAD or CONCATENATION in which TFLite introduced the type.
std::int32_t versionOf(OpCode code, ElementType type) {
    if (type == ElementType::Int16 && code != OpCode::SPLIT_V) {
        return code == OpCode::SLICE ? 4 : 3;
    }
    return type == ElementType::Float32 ? 1 : 2;
}

template <typename T>
void keepOnly(std::vector<T>& values, Range range) {
    if (values.size() > 1) {
        values = std::vector<T>(values.begin() + range.begin, values.begin() + range.end);
    }
}

}  // namespace

Parameters parametersOf(const Network& network, const StripGraph& graph, const Call& call) {
    const Layer& layer = network.layers[call.layer];
    if (call.kind == Call::Slice) {
        // A size of -1 means "to the end", which lets slices of different tensors share their constants.
        const Range whole = graph.pieces[graph.inputsOf(call)[0]].rows;
        const Range rows = graph.resultOf(call).rows;
        return {2,
                {{{1, 4, {0, rows.begin - whole.begin, 0, 0}},
                  {2, 4, {1, rows.end == whole.end ? -1 : rows.count(), -1, -1}}}}};
    }
    if (call.kind == Call::Split) {
        const Range whole = graph.pieces[graph.inputsOf(call)[0]].rows;
        const Range rows = graph.resultOf(call).rows;
        // Here too -1 stands for the rest.
        Parameter sizes{.slot = 1};
        for (const std::int32_t size : {rows.begin - whole.begin, -1, whole.end - rows.end}) {
            if (size != 0) {
                sizes.values[sizes.count++] = size;
            }
        }
        return {2, {{sizes, {2, 0, {rowAxis}}}}};
    }
    if (call.kind == Call::Pad) {
        return {1,
                {{{1,
                   8,
                   {0, 0, call.rows.above, call.rows.below, layer.window.left, layer.window.right, 0, 0}}}}};
    }
    if (call.kind != Call::Compute || layer.kind != RowReach::Enlarging) {
        return {};
    }
    const Piece& made = graph.resultOf(call);
    if (made.rows.count() == network.images[made.tensor].height) {
        return {};
    }
    if (network.graph().operators[layer.op].code == OpCode::TRANSPOSE_CONV) {
        return {1, {{{0, 4, {1, made.rows.count(), made.width, made.channels.count()}}}}};
    }
    return {1, {{{1, 2, {made.rows.count(), made.width}}}}};
}

bool computesGroup(const Network& network, const StripGraph& graph, const Call& call) {
    if (call.kind != Call::Compute || network.layers[call.layer].kind != RowReach::Windowed) {
        return false;
    }
    const Piece& made = graph.resultOf(call);
    return made.channels.count() != network.images[made.tensor].channels;
}

TensorIndex CallWriter::tensorFor(const Piece& piece) {
    if (piece.isOriginal) {
        return piece.tensor;
    }
    const Image& image = network_.images[piece.tensor];
    Tensor tensor = network_.graph().tensors[piece.tensor];
    tensor.shape = {1, piece.rows.count(), piece.width, piece.channels.count()};
    tensor.signature.clear();
    const Range rows = piece.rows.shared({0, image.height});
    TilePart part{.layer = layerNameOf(tensor.name), .padded = piece.isPadded};
    if (image.producer.valid()) {
        part.op = network_.layers[image.producer].op;
    }
    if (rows.count() != image.height) {
        part.rows = {rows.begin, rows.end - 1};
    }
    if (piece.channels.count() != image.channels) {
        part.channels = {piece.channels.begin, piece.channels.end - 1};
    }
    tensor.name = tileName(partOfPart(tensor.name, part));
    return edit_.addTensor(std::move(tensor), piece.tensor);
}

/// A flatbuffer cannot name a part of another vector, so these weights are copies.
TensorIndex CallWriter::weightsOfGroup(TensorIndex weights, std::int32_t axis, Range channels) {
    TensorIndex& known = groupWeights_[{weights, axis, channels}];
    if (known.valid()) {
        return known;
    }
    Tensor tensor = network_.graph().tensors[weights];
    const std::size_t perChannel =
        sizeOf(tensor.type, Shape(tensor.shape.begin() + axis + 1, tensor.shape.end())).count();
    std::vector<std::byte> data;
    for (std::size_t block = 0; block < tensor.size().count(); block += perChannel * tensor.shape[axis]) {
        const ConstData part =
            tensor.data.subspan(block + perChannel * channels.begin, perChannel * channels.count());
        data.insert(data.end(), part.begin(), part.end());
    }
    tensor.data = edit_.keep(data);
    tensor.shape[axis] = channels.count();
    tensor.signature.clear();
    keepOnly(tensor.quantization.scales, channels);
    keepOnly(tensor.quantization.zeroPoints, channels);
    tensor.quantization.axis = axis;
    tensor.name =
        tileName({.layer = shortLayerName(tensor.name), .channels = {{channels.begin, channels.end - 1}}});
    return known = edit_.addTensor(std::move(tensor), weights);
}

Operator CallWriter::layerOperator(const StripGraph& graph, const Call& call,
                                   std::span<const TensorIndex> inputs) {
    const Layer& layer = network_.layers[call.layer];
    Operator op = network_.graph().operators[layer.op];
    for (std::size_t position = 0; position < inputs.size(); ++position) {
        op.inputs[layer.inputs[position].slot] = inputs[position];
    }
    if (call.rows.border != StripRows::Unchanged) {
        op.options.padding = call.rows.border == StripRows::Same ? Padding::Same : Padding::Valid;
    }
    for (std::size_t slot = 1; slot < op.inputs.size() && computesGroup(network_, graph, call); ++slot) {
        if (const TensorIndex weights = op.inputs[slot]; weights.valid()) {
            const std::int32_t axis = slot == 1
                                          ? ruleFor(op.code)->weights.value_or(WeightRoles()).channelAxis
                                          : network_.graph().tensors[weights].rank() - 1;
            op.inputs[slot] = weightsOfGroup(weights, axis, graph.resultOf(call).channels);
        }
    }
    return op;
}

OperatorIndex CallWriter::write(const StripGraph& graph, const Call& call,
                                IndexedVector<PieceIndex, TensorIndex>& tensors) {
    const Layer& layer = network_.layers[call.layer];
    const auto tensorOf = [&](PieceIndex piece) {
        return tensors[piece] = tensors[piece].valid() ? tensors[piece] : tensorFor(graph.pieces[piece]);
    };
    Operator op;
    std::ranges::transform(graph.inputsOf(call), std::back_inserter(op.inputs), tensorOf);
    switch (call.kind) {
        case Call::Compute: op = layerOperator(graph, call, op.inputs); break;
        case Call::Pad: op.code = OpCode::PAD; break;
        case Call::Slice: op.code = OpCode::SLICE; break;
        case Call::Split:
            op.code = OpCode::SPLIT_V;
            op.options = {.present = true, .count = call.outputs.count()};
            break;
        case Call::JoinRows:
        case Call::JoinChannels:
            op.code = OpCode::CONCATENATION;
            op.options = {.present = true, .axis = call.kind == Call::JoinRows ? rowAxis : channelAxis};
    }
    for (const auto& [slot, count, values] : parametersOf(network_, graph, call)) {
        op.inputs.resize(std::max<std::size_t>(op.inputs.size(), slot + 1));
        const Shape shape = call.kind == Call::Pad ? Shape{4, 2} : Shape(count > 0 ? 1 : 0, count);
        op.inputs[slot] = edit_.addIntegers(shape, {values.begin(), values.begin() + std::max(count, 1)});
    }
    if (layer.kind.has_value() || call.kind != Call::Compute) {
        std::vector<PieceIndex> outputs(call.outputs.count());
        std::iota(outputs.begin(), outputs.end(), PieceIndex(call.outputs.begin));
        std::ranges::sort(outputs, {}, [&](PieceIndex piece) { return graph.pieces[piece].rows; });
        op.outputs.resize(outputs.size());
        std::ranges::transform(outputs, op.outputs.begin(), tensorOf);
    }
    if (call.kind != Call::Compute) {
        const std::int32_t version = versionOf(op.code, edit_[op.outputs[0]].type);
        return edit_.addOperator(std::move(op), version);
    }
    const OperatorIndex copy = edit_.copyOperator(layer.op);
    edit_[copy] = std::move(op);
    return copy;
}

}  // namespace arenascope::tiling
