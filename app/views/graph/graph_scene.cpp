#include "app/views/graph/graph_scene.h"

#include "app/document/wording.h"
#include "app/views/graph/repeats.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr std::int32_t mostGraphOperators = 2000;

/// Blocks repeat even where their channels grow, as DenseNet's do.
std::string kindOfStep(const Schedule& schedule, const Step& step) {
    const BufferId made = step.bufferAt(Port::Output);
    const Tensor* tensor = made.valid() ? schedule.tensorOf(made) : nullptr;
    const bool isImage = tensor != nullptr && tensor->rank() == 4;
    return isImage ? fmt::format("{} {} {}×{}", step.graph, step.type, tensor->shape[1], tensor->shape[2])
                   : fmt::format("{} {} {}", step.graph, step.type,
                                 made.valid() ? schedule.buffers[made].size : 0_B);
}

bool holdsValue(const Buffer& buffer) {
    return buffer.role == Role::Activation || buffer.role == Role::Input || buffer.role == Role::Output ||
           buffer.role == Role::State;
}

}  // namespace

GraphScene::GraphScene(PlanPtr shown, bool foldsRepeats) : plan(std::move(shown)) {
    for (const BufferId id : plan->schedule.buffers.indexes()) {
        if (const Buffer& buffer = plan->schedule.buffers[id]; holdsValue(buffer)) {
            values_.emplace(std::pair(buffer.graph, buffer.tensor), id);
            largest = std::max(largest, buffer.size);
        }
    }
    addOperators(foldsRepeats);
    addEdges();
}

void GraphScene::addOperators(bool foldsRepeats) {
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
    std::vector<std::string> kinds;
    for (const auto& [op, step] : firstRuns) {
        if (whole || std::abs(step.value - middle.value) < mostGraphOperators / 2) {
            operatorSteps_.push_back(step);
            kinds.push_back(kindOfStep(plan->schedule, steps[step]));
        }
    }
    const std::vector<Repeat> repeats = foldsRepeats ? findRepeats(kinds) : std::vector<Repeat>();
    auto repeat = repeats.begin();
    for (std::size_t at = 0; at < operatorSteps_.size(); ++at) {
        const StepIndex index = operatorSteps_[at];
        const Step& step = steps[index];
        repeat += repeat != repeats.end() && at == repeat->past() ? 1 : 0;
        if (repeat == repeats.end() || at < repeat->first + repeat->length) {
            const QString graph =
                step.graph == plan->schedule.entry ? "" : QString(" · graph %1").arg(step.graph.value);
            nodes.push_back({index, step.bufferAt(Port::Output), shortTypeText(step),
                             QString("step %1").arg(index.value) + graph});
        } else if (at == repeat->first + repeat->length) {
            nodes.push_back({.step = index,
                             .buffer = steps[operatorSteps_[repeat->past() - 1]].bufferAt(Port::Output),
                             .title = QString("%1× again").arg(repeat->count - 1),
                             .subtitle = QString("the last %1 ops").arg(repeat->length),
                             .isFold = true});
        }
        operatorNodes_[{step.graph, step.op}] = nodes.size() - 1;
    }
}

std::size_t GraphScene::addEnd(BufferId buffer, const char* title) {
    nodes.push_back({{}, buffer, title, qText(bufferLabel(*plan, buffer))});
    return nodes.size() - 1;
}

void GraphScene::addEdges() {
    const Schedule& schedule = plan->schedule;
    // A streamed operator meets its operands over several steps.
    std::map<std::pair<GraphIndex, OperatorIndex>, std::vector<Operand>> operands;
    for (const Step& step : schedule.steps) {
        if (step.runsForward() && operatorNodes_.contains({step.graph, step.op})) {
            std::ranges::copy(step.operands, std::back_inserter(operands[{step.graph, step.op}]));
        }
    }
    const auto valuesAt = [&](StepIndex step, Port port) {
        std::map<TensorIndex, BufferId> values;
        for (const Operand& operand : operands[{schedule.steps[step].graph, schedule.steps[step].op}]) {
            if (operand.port == port && holdsValue(schedule.buffers[operand.buffer]) &&
                (!schedule.programBytes || schedule.buffers[operand.buffer].window)) {
                values.emplace(schedule.buffers[operand.buffer].tensor, operand.buffer);
            }
        }
        return values;
    };
    std::map<std::pair<GraphIndex, TensorIndex>, std::size_t> makers;
    for (const StepIndex step : operatorSteps_) {
        const GraphIndex graph = schedule.steps[step].graph;
        const std::size_t node = operatorNodes_.at({graph, schedule.steps[step].op});
        for (const auto& [tensor, buffer] : valuesAt(step, Port::Output)) {
            makers[{graph, tensor}] = node;
            if (schedule.buffers[buffer].role == Role::Output) {
                edges.push_back({node, addEnd(buffer, "output"), buffer});
            }
        }
    }
    for (const StepIndex step : operatorSteps_) {
        const GraphIndex graph = schedule.steps[step].graph;
        const std::size_t node = operatorNodes_.at({graph, schedule.steps[step].op});
        for (const auto& [tensor, buffer] : valuesAt(step, Port::Input)) {
            const auto [maker, unmade] = makers.try_emplace({graph, tensor});
            if (unmade) {
                maker->second =
                    addEnd(buffer, schedule.buffers[buffer].role == Role::State ? "state" : "input");
            }
            if (maker->second != node) {
                edges.push_back({maker->second, node, buffer});
            }
        }
    }
}

const GraphScene::Node* GraphScene::nodeOf(StepIndex step) const {
    if (!trainingNodes.empty()) {
        const auto node = trainingNodes.find(step);
        return node == trainingNodes.end() ? nullptr : &nodes[node->second];
    }
    const auto& steps = plan->schedule.steps;
    const auto found =
        steps.has(step) ? operatorNodes_.find({steps[step].graph, steps[step].op}) : operatorNodes_.end();
    return found == operatorNodes_.end() ? nullptr : &nodes[found->second];
}

bool GraphScene::isAlive(const Edge& edge, StepIndex step) const {
    const auto& buffers = plan->schedule.buffers;
    const auto [first, past] = values_.equal_range({buffers[edge.buffer].graph, buffers[edge.buffer].tensor});
    return buffers[edge.buffer].aliveAt(step) ||
           std::any_of(first, past, [&](const auto& value) { return buffers[value.second].aliveAt(step); });
}

}  // namespace arenascope
