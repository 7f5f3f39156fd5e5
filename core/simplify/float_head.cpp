#include "core/simplify/float_head.h"

#include <cmath>
#include <map>

#include "core/ir/array.h"
#include "core/ir/ruled_out.h"
#include "core/ir/training_graph.h"
#include "core/model_file/model_edit.h"

namespace arenascope {
namespace {

void makeReal(ModelEdit& edit, TensorIndex index) {
    Tensor& tensor = edit[index];
    if (tensor.isConstant()) {
        tensor.data =
            edit.keep(arrayOf(ElementType::Float32, tensor.shape, realValues(tensor, tensor.data)).data);
    }
    tensor.type = ElementType::Float32;
    tensor.quantization = {};
}

bool isScaled(const Tensor& tensor) {
    return tensor.quantization.present() && !isFloating(tensor.type);
}

/// Some converters drop a fused ReLU where the output's range clips just as it would.
Activation impliedActivation(const Operator& op, const Tensor& output) {
    const Quantization& given = output.quantization;
    if (op.options.activation != Activation::None || (!isWeighted(op.code) && op.code != OpCode::ADD) ||
        output.type != ElementType::Int8 || given.zeroPoints.empty() ||
        given.zeroPoints.front() != INT8_MIN || given.scales.empty()) {
        return op.options.activation;
    }
    return std::abs(given.scales.front() * UINT8_MAX - 6) < given.scales.front() ? Activation::Relu6
                                                                                 : Activation::Relu;
}

/// Gives the operators float operands in the place of quantised ones, and tells the DEQUANTIZEs that this
/// takes.
std::vector<OperatorIndex> convertHead(ModelEdit& edit, const Model& model, GraphIndex entry,
                                       IndexRange<OperatorIndex> head) {
    const Graph& graph = model.graphs[entry];
    const Dataflow flow(graph);
    std::map<TensorIndex, TensorIndex> twins;
    std::vector<OperatorIndex> added;
    for (const OperatorIndex op : head) {
        ruleOutUnless(graph.operators[op].children().empty(), "{}: {} cannot be part of a float head",
                      model.name, operatorLabel(model, entry, op));
        for (std::size_t slot = 0; slot < graph.operators[op].inputs.size(); ++slot) {
            const TensorIndex input = graph.operators[op].inputs[slot];
            if (!input.valid() || !isScaled(edit[input])) {
                continue;
            }
            const bool isConstant = graph.tensors[input].isConstant();
            ruleOutUnless(!graph.tensors[input].encoded && !graph.tensors[input].variable,
                          "{}: {} has a compressed or variable operand, so it cannot be dequantised",
                          model.name, operatorLabel(model, entry, op));
            if (isConstant && head.contains(flow.readers[input].front())) {
                makeReal(edit, input);
                continue;
            }
            if (!twins.contains(input)) {
                Tensor twin = graph.tensors[input];
                twin.name += "/real";
                makeReal(edit, twins[input] = edit.addTensor(std::move(twin)));
                if (!isConstant) {
                    added.push_back(edit.addOperator({OpCode::DEQUANTIZE, {input}, {twins[input]}}, 2));
                }
            }
            edit[op].inputs[slot] = twins[input];
        }
        for (const TensorIndex output : graph.operators[op].outputs) {
            if (output.valid() && isScaled(graph.tensors[output])) {
                makeReal(edit, output);
                if (const Activation implied = impliedActivation(graph.operators[op], graph.tensors[output]);
                    implied != graph.operators[op].options.activation) {
                    edit[op].options.activation = implied;
                }
            }
        }
    }
    return added;
}

}  // namespace

ModelPtr withFloatHead(const Model& model, GraphIndex entry, const TrainableOps& listed) {
    const Graph& graph = model.graphs[entry];
    const auto first = std::ranges::find_if(listed, [&](const auto& entry) {
        return !trainedSlots(graph, graph.operators[entry.first], entry.second).empty();
    });
    if (first == listed.end() ||
        graph.tensors[graph.operators[first->first].inputs.front()].type != ElementType::Int8) {
        return nullptr;
    }
    ModelEdit edit(std::make_shared<const Model>(model));
    edit.select(entry);
    const IndexRange<OperatorIndex> head{first->first, graph.operators.nextIndex()};
    const std::vector<OperatorIndex> added = convertHead(edit, model, entry, head);

    std::vector<OperatorIndex> order;
    for (const OperatorIndex index : graph.operators.indexes()) {
        if (index == head.first) {
            order.insert(order.end(), added.begin(), added.end());
        }
        const Operator& op = graph.operators[index];
        if (!head.contains(index) || !isOneOf(op.code, {OpCode::QUANTIZE, OpCode::DEQUANTIZE})) {
            order.push_back(index);
            continue;
        }
        // It has nothing left to do, but stays as a reshape, so that the last operators are as many as they
        // were.
        Shape shape = graph.tensors[op.outputs.front()].shape;
        if (!shape.empty()) {
            shape.front() = -1;
        }
        const std::vector inputs{edit[index].inputs.front(),
                                 edit.addIntegers({static_cast<std::int32_t>(shape.size())}, shape)};
        order.push_back(
            edit.addOperator({OpCode::RESHAPE, inputs, op.outputs, {.present = true, .dims = shape}}));
    }
    edit.setOrder(std::move(order));
    auto converted = std::make_shared<Model>(*edit.apply());
    converted->sourceFile = model.file;
    converted->addedOperators = {head.first, head.first + static_cast<std::int32_t>(added.size())};
    return converted;
}

}  // namespace arenascope
