#include "core/kernels/rows/row_program.h"

#include <map>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/ruled_out.h"
#include "core/kernels/rows/lowering.h"

namespace arenascope {
namespace {

std::string variableNameOf(const Operator& handle) {
    return handle.options.container + (handle.options.container.empty() ? "" : "/") +
           handle.options.sharedName;
}

class GraphLowering {
public:
    GraphLowering(const Model& model, GraphIndex entry, LoweringChoices choices)
        : model_(model),
          entry_(entry),
          choices_(choices),
          graph_(model.graphs[entry]),
          dataflow_(graph_),
          values_(graph_.tensors.size()),
          constants_(graph_.tensors.size()) {}

    RowProgram lower() && {
        attempt("an input", "input", [&] { addInputs(choices_.asksForRows); });
        for (const OperatorIndex op : graph_.operators.indexes()) {
            attempt(operatorLabel(model_, entry_, op), graph_.operators[op].typeName(),
                    [&] { addOperator(op); });
        }
        for (const TensorIndex output : refusals_.empty() ? graph_.outputs : std::vector<TensorIndex>()) {
            attempt("an output", "output", [&] {
                require(valueOf(output).valid(), "it is a constant");
                program_.values[program_.outputs.emplace_back(valueOf(output))].isOutput = true;
            });
        }
        ruleOutUnless(refusals_.empty(), "{}: a compiled program cannot run {}", model_.name,
                      fmt::join(refusals_, "; nor "));
        ruleOutUnless(std::ssize(program_.layers) <= limits::compiledLayers,
                      "{}: a compiled program has at most {} layers", model_.name,
                      groupedDigits(limits::compiledLayers));
        return std::move(program_);
    }

private:
    /// A refusal is told once for each kind of thing.
    template <typename Work>
    void attempt(const std::string& what, const std::string& kind, const Work& work) {
        try {
            work();
        } catch (const InputError& error) {
            if (refusedKinds_.insert(kind).second) {
                refusals_.push_back(fmt::format("{}: {}", printable(what), error.what()));
            }
        }
    }

    ValueIndex addValue(TensorIndex tensor, Bytes rowSize, LayerIndex producer) {
        return values_[tensor] =
                   program_.values.add({tensor, graph_.tensors[tensor].size(), rowSize, producer});
    }

    void addInputs(bool asksForRows) {
        require(!asksForRows || graph_.inputs.size() == 1, "only a model with one input can take it by rows");
        for (const TensorIndex index : graph_.inputs) {
            const Tensor& input = graph_.tensors[index];
            requireCompilable(input);
            require(!values_[index].valid() && !input.isConstant(), "it is a constant, or listed twice");
            const Shape sizes = withoutOnes(input.shape);
            const std::int32_t rows = sizes.empty() ? 1 : sizes.front();
            const LayerIndex producer = asksForRows ? program_.layers.nextIndex() : LayerIndex();
            program_.inputs.push_back(addValue(index, input.size() / rows, producer));
            if (asksForRows) {
                program_.layers.add({.rows = rows, .rowSize = input.size() / rows, .output = values_[index]});
            }
        }
    }

    /// Invalid for a constant. A variable is read only when its value is needed, so that the copy is
    /// short-lived.
    ValueIndex valueOf(TensorIndex tensor) {
        if (const auto read = pendingReads_.extract(tensor)) {
            addVariableRead(read.mapped());
        }
        return values_[tensor];
    }

    [[nodiscard]] const Tensor& constantOf(TensorIndex tensor) const {
        return graph_.tensors[constants_[tensor].valid() ? constants_[tensor] : tensor];
    }

    LayerIndex addLayer(RowLayer layer, OperatorIndex op, const std::vector<TensorIndex>& inputs) {
        layer.op = op;
        for (RowPart& part : layer.parts) {
            for (std::size_t at = 0; at < part.sources.size() && !inputs.empty(); ++at) {
                RowSource& source = part.sources[at];
                const TensorIndex input = inputs.at(source.slot);
                requireCompilable(graph_.tensors[input]);
                source.value = valueOf(input);
                if (!source.value.valid() && refusals_.empty()) {
                    require(constantOf(input).isConstant(), "it reads a tensor that nothing writes");
                    part.readConstant(at, constantOf(input));
                }
            }
        }
        return program_.layers.add(std::move(layer));
    }

    void addOutput(LayerIndex index, TensorIndex tensor) {
        RowLayer& layer = program_.layers[index];
        layer.output = addValue(tensor, layer.rowSize, index);
    }

    void addView(TensorIndex view, TensorIndex source) {
        require(graph_.tensors[view].size() == graph_.tensors[source].size(),
                "its output has the wrong size");
        values_[view] = valueOf(source);
        constants_[view] = constants_[source].valid() ? constants_[source] : source;
    }

    /// The convolutions that read it can leave out their taps instead.
    [[nodiscard]] bool isFoldedPad(OperatorIndex index) const {
        if (!index.valid() || graph_.operators[index].code != OpCode::PAD) {
            return false;
        }
        const Operands pad = operandsOf(graph_, graph_.operators[index]);
        const TensorIndex padded = pad.op->outputs.at(0);
        const auto convolvesIt = [&](OperatorIndex reader) {
            const Operator& op = graph_.operators[reader];
            return isOneOf(op.code, {OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D}) && op.inputs[0] == padded &&
                   op.inputs[1] != padded;
        };
        if (pad.output().rank() != 4 || pad.output().dynamic || pad.hasInput(2) || !hasValues(pad.input(1))) {
            return false;
        }
        const std::optional<RowReach> reach = ruleFor(OpCode::PAD)->rowReach(pad);
        return reach && reach->kind == RowReach::Padding && std::ranges::count(graph_.outputs, padded) == 0 &&
               std::ranges::all_of(dataflow_.readers[padded], convolvesIt);
    }

    void addComputation(OperatorIndex index, const LoweringRule& rule) {
        const Operator& op = graph_.operators[index];
        Lowering lowering{.operands = operandsOf(graph_, op),
                          .keepsFourfoldDepthwise = choices_.keepsFourfoldDepthwise};
        std::vector<TensorIndex> inputs = op.inputs;
        if (const OperatorIndex pad = dataflow_.producer[inputs.at(0)]; isFoldedPad(pad)) {
            lowering.unpadded = assemblyOf(operandsOf(graph_, graph_.operators[pad])).parts.front();
            inputs[0] = graph_.operators[pad].inputs[0];
        }
        const ValueIndex first = valueOf(inputs[0]);
        lowering.inputRowSize = first.valid() ? program_.values[first].rowSize : 1_B;
        for (; lowering.outputSlot < op.outputs.size(); ++lowering.outputSlot) {
            const Tensor& output = lowering.operands.output(lowering.outputSlot);
            RowLayer layer = rule.checkedLayer(lowering);
            layer.slot = static_cast<std::int32_t>(lowering.outputSlot);
            if (const RowPart& part = layer.parts.front();
                layer.parts.size() == 1 && part.kernel == PortableKernel::Copy &&
                isPlainCopy(part, output, graph_.tensors[inputs[part.sources[0].slot]])) {
                addView(op.outputs[layer.slot], inputs[part.sources[0].slot]);
            } else {
                const TensorIndex made = op.outputs[layer.slot];
                addOutput(addLayer(std::move(layer), index, inputs), made);
            }
        }
    }

    /// Each row is one run of bytes, and they follow each other.
    static bool isPlainCopy(const RowPart& part, const Tensor& output, const Tensor& input) {
        const Bytes run(part.settings->fields.input_channels);
        const RowSource& source = part.sources.front();
        return input.size() == output.size() && run * part.rows.count() == output.size() &&
               source.bytesRead({0, 1}) == ByteRange{0_B, run};
    }

    ValueIndex variableOf(const Graph& graph, const Dataflow& dataflow, TensorIndex handle,
                          const Tensor& value) {
        const OperatorIndex maker = dataflow.producer[handle];
        require(maker.valid() && graph.operators[maker].code == OpCode::VAR_HANDLE,
                "its variable is known only at run time");
        requireCompilable(value);
        const std::string name = variableNameOf(graph.operators[maker]);
        const auto [entry, isNew] = variables_.try_emplace(name, program_.values.nextIndex());
        if (isNew) {
            program_.values.add({.size = value.size(), .rowSize = value.size(), .variable = name});
        }
        require(program_.values[entry->second].size == value.size(), "its variable changes its size");
        return entry->second;
    }

    void waitForEarlierUses(LayerIndex layer, ValueIndex variable) {
        program_.layers[layer].waitsFor = variableUses_[variable];
        variableUses_[variable] = {layer};
    }

    void addVariableRead(OperatorIndex index) {
        const Operator& op = graph_.operators[index];
        const Tensor& value = graph_.tensors[op.outputs[0]];
        const ValueIndex variable = variableOf(graph_, dataflow_, op.inputs[0], value);
        const LayerIndex layer = addLayer(copyingLayer(value, 0), index, {});
        program_.layers[layer].parts[0].sources[0].value = variable;
        addOutput(layer, op.outputs[0]);
        waitForEarlierUses(layer, variable);
    }

    void addAssignment(OperatorIndex index) {
        const Operands operands = operandsOf(graph_, graph_.operators[index]);
        const ValueIndex variable = variableOf(graph_, dataflow_, operands.op->inputs[0], operands.input(1));
        for (const auto& [tensor, read] : std::map(pendingReads_)) {
            if (variableOf(graph_, dataflow_, graph_.operators[read].inputs[0], graph_.tensors[tensor]) ==
                variable) {
                valueOf(tensor);
            }
        }
        const LayerIndex layer = addLayer(copyingLayer(operands.input(1), 1), index, operands.op->inputs);
        program_.layers[layer].output = variable;
        waitForEarlierUses(layer, variable);
    }

    void takeInitialValues(GraphIndex index) {
        require(variables_.empty(), "it comes after a use of a variable");
        const Graph& graph = model_.graphs[index];
        const Dataflow dataflow(graph);
        for (const Operator& op : graph.operators) {
            const bool assignsConstant =
                op.code == OpCode::ASSIGN_VARIABLE && operandsOf(graph, op).input(1).isConstant();
            require(assignsConstant || op.code == OpCode::VAR_HANDLE,
                    "its subgraph does more than give constants to variables");
            if (assignsConstant) {
                RowValue& variable =
                    program_.values[variableOf(graph, dataflow, op.inputs[0], graph.tensors[op.inputs[1]])];
                variable.initialGraph = index;
                variable.initial = op.inputs[1];
            }
        }
    }

    void addOperator(OperatorIndex index) {
        const Operator& op = graph_.operators[index];
        const std::optional<LoweringRule> rule = loweringRuleOf(op.code);
        require(rule.has_value(), "it has no kernel");
        const Operands operands = operandsOf(graph_, op);
        if (op.code == OpCode::VAR_HANDLE || isFoldedPad(index)) {
            return;
        }
        for (std::size_t slot = 0; slot < op.outputs.size(); ++slot) {
            requireCompilable(operands.output(slot));
        }
        if (op.code == OpCode::CALL_ONCE) {
            takeInitialValues(op.options.firstChild);
        } else if (op.code == OpCode::READ_VARIABLE) {
            variableOf(graph_, dataflow_, op.inputs.at(0), operands.output());
            pendingReads_[op.outputs[0]] = index;
        } else if (op.code == OpCode::ASSIGN_VARIABLE) {
            addAssignment(index);
        } else if (rule->lower == nullptr) {
            addView(op.outputs.at(0), op.inputs.at(0));
        } else {
            addComputation(index, *rule);
        }
    }

    const Model& model_;
    GraphIndex entry_;
    LoweringChoices choices_;
    const Graph& graph_;
    Dataflow dataflow_;
    RowProgram program_;
    IndexedVector<TensorIndex, ValueIndex> values_;
    IndexedVector<TensorIndex, TensorIndex> constants_;  ///< For a view: the tensor that has its bytes.
    std::map<std::string, ValueIndex> variables_;
    std::map<ValueIndex, std::vector<LayerIndex>> variableUses_;
    std::map<TensorIndex, OperatorIndex> pendingReads_;
    std::set<std::string> refusedKinds_;
    std::vector<std::string> refusals_;
};

}  // namespace

RowProgram rowProgramOf(const Model& model, GraphIndex entry, LoweringChoices choices) {
    return GraphLowering(model, entry, choices).lower();
}

Model modelBefore(const Model& model, GraphIndex entry, OperatorIndex past) {
    Model front = model;
    Graph& graph = front.graphs[entry];
    const Dataflow flow(graph);
    std::vector<TensorIndex> handedOver;
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        const bool isThere = flow.producer[tensor].valid() ? flow.producer[tensor] < past
                                                           : std::ranges::count(graph.inputs, tensor) > 0;
        if (isThere && (std::ranges::count(graph.outputs, tensor) > 0 ||
                        (!flow.readers[tensor].empty() && flow.readers[tensor].back() >= past))) {
            handedOver.push_back(tensor);
        }
    }
    graph.outputs = std::move(handedOver);
    graph.operators.resize(past.value);
    return front;
}

}  // namespace arenascope
