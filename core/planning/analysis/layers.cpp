#include "core/planning/analysis/layers.h"

#include <set>

#include "core/ir/operator_rules.h"
#include "core/ir/training_graph.h"
#include "core/planning/instructions/total_instructions.h"

namespace arenascope {
namespace {

class LayerList {
public:
    explicit LayerList(const Model& model) : model_(model) {}

    /// Adds the layer when it is first asked for.
    Layer& at(GraphIndex graph, OperatorIndex op) {
        const auto [position, isNew] = positions_.try_emplace({graph, op}, layers_.size());
        if (isNew) {
            layers_.push_back(describe(graph, op));
        }
        return layers_[position->second];
    }

    std::vector<Layer> take() && { return std::move(layers_); }

private:
    Layer describe(GraphIndex graph, OperatorIndex index) {
        const Operator& op = model_.graphs[graph].operators[index];
        const Operands operands = operandsOf(model_.graphs[graph], op);
        Layer layer{.graph = graph, .op = index, .type = op.typeName(), .outputs = operands.outputs};
        std::erase(layer.outputs, nullptr);
        layer.name = layer.outputs.empty() ? "" : layer.outputs.front()->name;
        for (const Tensor* input : operands.inputs) {
            if (input != nullptr && input->isConstant()) {
                layer.weights += uncounted(input->data) +
                                 (input->lookupTable ? uncounted(input->lookupTable->values) : 0_B);
            } else if (input != nullptr) {
                layer.inputs.push_back(input);
            }
        }
        if (const OperatorRule* rule = ruleFor(op); rule != nullptr && rule->multiplyAdds != nullptr) {
            layer.multiplyAdds = rule->multiplyAdds(operands);
        }
        return layer;
    }

    Bytes uncounted(ConstData data) { return counted_.insert(data.data()).second ? Bytes(data.size()) : 0_B; }

    const Model& model_;
    std::vector<Layer> layers_;
    std::map<std::pair<GraphIndex, OperatorIndex>, std::size_t> positions_;
    std::set<const std::byte*> counted_;
};

}  // namespace

TrainingCost trainingCostOf(const Schedule& schedule, OperatorIndex op) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    const Operator& trained = graph.operators[op];
    // An int8 layer becomes a float one when it is trained.
    const auto sizeAt = [&](std::size_t slot) {
        return sizeOf(ElementType::Float32, graph.tensors[trained.inputs[slot]].shape);
    };
    TrainingCost cost{.keptInput = sizeAt(0),
                      .backwardOperators = graph.operators.nextIndex().value - op.value};
    for (const std::size_t slot : trainedSlots(graph, trained, TrainedPart::All)) {
        cost.gradients += sizeAt(slot);
    }
    cost.optimizerState = schedule.options.training.optimizer == Optimizer::Adam ? cost.gradients * 2 : 0_B;
    return cost;
}

std::vector<Layer> layersOf(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    require(schedule.model != nullptr, "a table of layers needs the model itself");
    LayerList layers(*schedule.model);
    const bool isTimed = instructionsOf(schedule) > 0;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        if (step.phase != Phase::Forward || !step.op.valid()) {
            continue;
        }
        Layer& layer = layers.at(step.graph, step.op);
        layer.instructions += isTimed ? step.instructions : 0;
        if (layer.step.valid()) {
            continue;
        }
        layer.step = index;
        layer.live = plan.live[index];
        for (const Operand& operand : step.operands) {
            layer.scratch += operand.port == Port::Scratch ? schedule.buffers[operand.buffer].size : 0_B;
        }
    }
    const auto& graphs = schedule.model->graphs;
    for (const GraphIndex graph : graphs.indexes()) {
        for (const OperatorIndex op : graphs[graph].operators.indexes()) {
            layers.at(graph, op);
        }
    }
    for (const OutsidePart& part : plan.outside) {
        for (const OutsidePart::Entry& entry : part.entries) {
            if (graphs.has(entry.graph) && graphs[entry.graph].operators.has(entry.op)) {
                layers.at(entry.graph, entry.op).tail += entry.bytes;
            }
        }
    }
    return std::move(layers).take();
}

}  // namespace arenascope
