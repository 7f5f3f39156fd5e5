#include "app/views/graph_scene.h"

#include "app/document/wording.h"

namespace arenascope {
namespace {

constexpr std::int32_t mostGraphOperators = 2000;

bool holdsValue(const Buffer& buffer) {
    return buffer.role == Role::Activation || buffer.role == Role::Input || buffer.role == Role::Output ||
           buffer.role == Role::State;
}

}  // namespace

GraphScene::GraphScene(PlanPtr shown) : plan(std::move(shown)) {
    for (const BufferId id : plan->schedule.buffers.indexes()) {
        if (const Buffer& buffer = plan->schedule.buffers[id]; holdsValue(buffer)) {
            values_.emplace(std::pair(buffer.graph, buffer.tensor), id);
            largest = std::max(largest, buffer.size);
        }
    }
    addOperators();
    addEdges();
}

void GraphScene::addOperators() {
    const auto& steps = plan->schedule.steps;
    std::map<std::pair<GraphIndex, OperatorIndex>, StepIndex> firstRuns;
    for (const StepIndex step : steps.indexes()) {
        if (steps[step].runsForward()) {
            firstRuns.emplace(std::pair(steps[step].graph, steps[step].op), step);
        }
    }
    whole = std::ssize(firstRuns) <= mostGraphOperators;
    const auto peak =
        whole ? firstRuns.end() : firstRuns.find({steps[plan->peakStep].graph, steps[plan->peakStep].op});
    const StepIndex middle = peak == firstRuns.end() ? StepIndex(0) : peak->second;
    for (const auto& [op, step] : firstRuns) {
        if (whole || std::abs(step.value - middle.value) < mostGraphOperators / 2) {
            operatorNodes_[op] = nodes.size();
            const QString graph =
                op.first == plan->schedule.entry ? "" : QString(" · graph %1").arg(op.first.value);
            nodes.push_back({step, steps[step].bufferAt(Port::Output), shortTypeText(steps[step]),
                             QString("step %1").arg(step.value) + graph});
        }
    }
}

std::size_t GraphScene::addEnd(BufferId buffer, const char* title) {
    nodes.push_back({{}, buffer, title, qText(plan->schedule.buffers[buffer].key)});
    return nodes.size() - 1;
}

void GraphScene::addEdges() {
    const Schedule& schedule = plan->schedule;
    const auto valuesAt = [&](std::size_t node, Port port) {
        std::map<TensorIndex, BufferId> values;
        for (const Operand& operand : schedule.steps[nodes[node].step].operands) {
            if (operand.port == port && holdsValue(schedule.buffers[operand.buffer])) {
                values.emplace(schedule.buffers[operand.buffer].tensor, operand.buffer);
            }
        }
        return values;
    };
    std::map<std::pair<GraphIndex, TensorIndex>, std::size_t> makers;
    for (const auto& [op, node] : operatorNodes_) {
        for (const auto& [tensor, buffer] : valuesAt(node, Port::Output)) {
            makers[{op.first, tensor}] = node;
            if (schedule.buffers[buffer].role == Role::Output) {
                edges.push_back({node, addEnd(buffer, "output"), buffer});
            }
        }
    }
    for (const auto& [op, node] : operatorNodes_) {
        for (const auto& [tensor, buffer] : valuesAt(node, Port::Input)) {
            const auto [maker, unmade] = makers.try_emplace({op.first, tensor});
            if (unmade) {
                maker->second =
                    addEnd(buffer, schedule.buffers[buffer].role == Role::State ? "state" : "input");
            }
            edges.push_back({maker->second, node, buffer});
        }
    }
}

const GraphScene::Node* GraphScene::nodeOf(StepIndex step) const {
    const auto& steps = plan->schedule.steps;
    const auto found =
        steps.has(step) ? operatorNodes_.find({steps[step].graph, steps[step].op}) : operatorNodes_.end();
    return found == operatorNodes_.end() ? nullptr : &nodes[found->second];
}

bool GraphScene::isAlive(const Edge& edge, StepIndex step) const {
    const auto& buffers = plan->schedule.buffers;
    const auto [first, past] = values_.equal_range({buffers[edge.buffer].graph, buffers[edge.buffer].tensor});
    return std::any_of(first, past, [&](const auto& value) { return buffers[value.second].aliveAt(step); });
}

}  // namespace arenascope
