#include "core/ir/what_if/retyping.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/ir/array.h"
#include "core/ir/float_ends.h"
#include "core/ir/operator_rules.h"
#include "core/ir/what_if/constants.h"

namespace arenascope::what_if {
namespace {

// No size depends on the values of the scales. These are the ones that the kernels of SOFTMAX, LOGISTIC and
// LOG_SOFTMAX insist on, and they suit all others.
constexpr float activationScale = 1.0F / 256;
constexpr float weightScale = 1.0F / 128;

Quantization quantizationOfResult(OpCode code) {
    return code == OpCode::LOG_SOFTMAX ? Quantization{{1.0F / 16}, {127}}
                                       : Quantization{{activationScale}, {-128}};
}

/// Removes operators that convert one tensor into another, and of each such pair the tensor in `dropped`.
/// What named that tensor then names its partner.
void removeConversions(Model& model, GraphIndex entry, const std::map<TensorIndex, TensorIndex>& dropped) {
    Graph& graph = model.graphs[entry];
    IndexedVector<OperatorIndex, Operator> operators;
    for (Operator& op : graph.operators) {
        const bool converts = op.code == OpCode::QUANTIZE || op.code == OpCode::DEQUANTIZE;
        if (!converts || !(dropped.contains(op.inputs.front()) || dropped.contains(op.outputs.front()))) {
            operators.add(std::move(op));
        }
    }
    graph.operators = std::move(operators);

    IndexedVector<TensorIndex, Tensor> tensors;
    IndexedVector<TensorIndex, TensorIndex> moved;
    for (const TensorIndex index : graph.tensors.indexes()) {
        moved.add(dropped.contains(index) ? TensorIndex() : tensors.add(std::move(graph.tensors[index])));
    }
    for (const auto& [gone, partner] : dropped) {
        moved[gone] = moved[partner];
    }
    graph.tensors = std::move(tensors);
    const auto renumber = [&](std::vector<TensorIndex>& list) {
        for (TensorIndex& tensor : list) {
            tensor = tensor.valid() ? moved[tensor] : tensor;
        }
    };
    for (Operator& op : graph.operators) {
        renumber(op.inputs);
        renumber(op.outputs);
        renumber(op.intermediates);
    }
    renumber(graph.inputs);
    renumber(graph.outputs);
    for (Signature& signature : model.signatures) {
        for (auto* ends : {&signature.inputs, &signature.outputs}) {
            for (auto& [name, tensor] : *ends) {
                tensor = signature.graph == entry ? moved[tensor] : tensor;
            }
        }
    }
}

/// Weights that are stored as float16 or int8 and widened as the model runs become plain constants.
void foldWidenedWeights(Model& model, GraphIndex entry) {
    Graph& graph = model.graphs[entry];
    const Dataflow flow(graph);
    std::map<TensorIndex, TensorIndex> dropped;
    for (const Operator& op : graph.operators) {
        if (op.code == OpCode::DEQUANTIZE && graph.tensors[op.inputs.front()].isConstant() &&
            flow.readers[op.inputs.front()].size() == 1) {
            forgetValues(graph.tensors[op.outputs.front()]);
            dropped[op.inputs.front()] = op.outputs.front();
        }
    }
    removeConversions(model, entry, dropped);
}

bool hasInt8Form(const Operator& op) {
    using enum OpCode;
    return ruleFor(op) != nullptr &&
           !isOneOf(op.code, {CUSTOM, CAST, SVDF, UNIDIRECTIONAL_SEQUENCE_LSTM, LSTM});
}

void quantizeLayer(Graph& graph, Operator& op, const WeightRoles& roles, Constants& constants) {
    const Tensor& weights = graph.tensors[op.inputs[1]];
    if (!weights.isConstant()) {
        return;
    }
    const std::int32_t axis = roles.channelAxis;
    const auto channels = static_cast<std::size_t>(weights.shape.at(static_cast<std::size_t>(axis)));
    const auto perChannel = [&](float scale, std::int32_t along) {
        return Quantization{std::vector(channels, scale), std::vector<std::int64_t>(channels), along};
    };
    constants.retype(op, 1, ElementType::Int8, perChannel(weightScale, axis));
    const std::size_t bias = roles.bias;
    if (bias < op.inputs.size() && op.inputs[bias].valid()) {
        require(graph.tensors[op.inputs[bias]].isConstant(), "its bias is computed");
        constants.retype(op, bias, ElementType::Int32, perChannel(activationScale * weightScale, 0));
    }
}

}  // namespace

bool dropFloatEnds(Model& model, GraphIndex entry) {
    Graph& graph = model.graphs[entry];
    std::map<TensorIndex, TensorIndex> dropped;
    for (const auto& [op, end, inner] : floatEndsOf(graph)) {
        graph.tensors[inner].name = graph.tensors[end].name;
        dropped[end] = inner;
    }
    removeConversions(model, entry, dropped);
    return !dropped.empty();
}

bool quantizeToInt8(Model& model, GraphIndex entry) {
    Graph& graph = model.graphs[entry];
    const auto isFloat = [&](TensorIndex tensor) {
        return tensor.valid() && isFloating(graph.tensors[tensor].type);
    };
    if (std::ranges::none_of(graph.tensors, isFloating, &Tensor::type)) {
        return false;
    }
    foldWidenedWeights(model, entry);
    Constants constants(model, entry);
    std::map<TensorIndex, OpCode> makers;
    for (const OperatorIndex index : graph.operators.indexes()) {
        Operator& op = graph.operators[index];
        if (std::ranges::none_of(op.inputs, isFloat) && std::ranges::none_of(op.outputs, isFloat)) {
            continue;
        }
        require(hasInt8Form(op), "we do not know how the converter would quantise {}", op.typeName());
        op.code = op.code == OpCode::DEQUANTIZE ? OpCode::QUANTIZE : op.code;
        if (const auto& roles = ruleFor(op)->weights) {
            quantizeLayer(graph, op, *roles, constants);
        }
        makers[op.outputs.front()] = op.code;
    }
    for (const TensorIndex index : graph.tensors.indexes()) {
        if (Tensor& tensor = graph.tensors[index]; isFloating(tensor.type)) {
            if (tensor.isConstant()) {
                forgetValues(tensor);
            }
            tensor.type = ElementType::Int8;
            tensor.quantization = quantizationOfResult(makers.contains(index) ? makers[index] : OpCode::ADD);
        }
    }
    return true;
}

}  // namespace arenascope::what_if
