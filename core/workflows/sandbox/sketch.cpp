#include "core/workflows/sandbox/sketch.h"

#include "core/base/error.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Empty unless it is a forward step.
std::string layerOfStep(const Schedule& schedule, const Step& step) {
    const BufferId output = step.bufferAt(Port::Output);
    return step.phase == Phase::Forward && output.valid() ? schedule.buffers[output].name : "";
}

}  // namespace

Sketch sketchOf(const OpenedPlan& opened) {
    if (opened.model) {
        const NetworkSketch network = networkSketchOf(*opened.model);
        return {network, network.layers.at(1).name};
    }
    require(opened.plan->schedule.origin.sha256.empty(),
            "a saved plan cannot be edited in the sandbox; open its model");
    const BufferSketch list = bufferSketchOf(*opened.plan);
    return {list, list.buffers.empty() ? "" : list.buffers.front().name};
}

OpenedPlan planSketch(const Sketch& sketch, const PlanOptions& options, const std::stop_token& stop) {
    if (const NetworkSketch* network = sketch.network()) {
        const ModelPtr model = modelOf(*network, sketch.fileName());
        return {planModel(model, options, stop), model};
    }
    return {
        planBufferList(std::get<BufferSketch>(sketch.content).schedule(sketch.fileName()), options, stop)};
}

void dragLifetime(Sketch& sketch, const Plan& plan, BufferId buffer, LifetimeEnd end, StepIndex step) {
    const Buffer& dragged = plan.schedule.buffers[buffer];
    sketch.inHand = dragged.name;
    if (auto* list = std::get_if<BufferSketch>(&sketch.content)) {
        SketchBuffer& listed = (*list)[dragged.name];
        (end == LifetimeEnd::First ? listed.first : listed.last) = step;
        return;
    }
    auto& network = std::get<NetworkSketch>(sketch.content);
    const std::string target = layerOfStep(plan.schedule, plan.schedule.steps[step]);
    require(network.has(dragged.name) && dragged.role != Role::BackPropagated && network.has(target),
            "only a layer's output can be dragged, and only within the forward pass");
    if (end == LifetimeEnd::First) {
        moveLayer(network, dragged.name, network.positionOf(target));
        return;
    }
    require(step >= dragged.last || plan.schedule.options.training.mode == Mode::Training,
            "{} lives as long as a step reads it; remove that layer, or let it run earlier", dragged.name);
    sketch.inHand = addShortcut(network, dragged.name, target, Shortcut::Identity);
}

bool followsOrderOf(const NetworkSketch& network, const Plan& plan) {
    std::vector<std::ptrdiff_t> positions;
    for (const Step& step : plan.schedule.steps) {
        if (const std::string layer = layerOfStep(plan.schedule, step); network.has(layer)) {
            // Micro-batches and rows run a layer more than once.
            if (const std::ptrdiff_t position = network.positionOf(layer);
                std::ranges::count(positions, position) == 0) {
                positions.push_back(position);
            }
        }
    }
    return std::ranges::is_sorted(positions);
}

}  // namespace arenascope
