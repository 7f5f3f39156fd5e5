#include "core/planning/instructions/loop_rounds.h"

#include "core/ir/array.h"

namespace arenascope {

namespace {

std::optional<std::int64_t> constantNumber(const Graph& graph, TensorIndex index) {
    if (!index.valid()) {
        return std::nullopt;
    }
    const Tensor& tensor = graph.tensors[index];
    if (tensor.type != ElementType::Int32 || tensor.encoded || tensor.variable ||
        tensor.data.size() != sizeof(std::int32_t)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(storedValues(tensor.type, tensor.data).front());
}

/// The constant c, if the graph's output is `code` of its input and c.
std::optional<std::int64_t> constantBeside(const Graph& graph, OpCode code, std::size_t input,
                                           std::size_t output) {
    if (input >= graph.inputs.size() || output >= graph.outputs.size()) {
        return std::nullopt;
    }
    const auto op = std::ranges::find_if(graph.operators, [&](const Operator& candidate) {
        return candidate.code == code && candidate.options.activation == Activation::None &&
               candidate.inputs.size() == 2 && candidate.inputs[0] == graph.inputs[input] &&
               candidate.outputs.size() == 1 && candidate.outputs[0] == graph.outputs[output];
    });
    return op != graph.operators.end() ? constantNumber(graph, op->inputs[1]) : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> countedRounds(const Model& model, GraphIndex graph, const Operator& loop) {
    const Graph& condition = model.graphs[loop.options.firstChild];
    const Graph& body = model.graphs[loop.options.secondChild];
    for (std::size_t value = 0; value < loop.inputs.size(); ++value) {
        const auto first = constantNumber(model.graphs[graph], loop.inputs[value]);
        const auto past = first ? constantBeside(condition, OpCode::LESS, value, 0) : std::nullopt;
        const auto stride = past ? constantBeside(body, OpCode::ADD, value, value) : std::nullopt;
        if (stride && *stride > 0) {
            return (std::max<std::int64_t>(*past - *first, 0) + *stride - 1) / *stride;
        }
    }
    return std::nullopt;
}

}  // namespace arenascope
