#include "core/workflows/log_settings.h"

#include <algorithm>

#include "core/planning/options/option_changes.h"

namespace arenascope {
namespace {

/// The log does not say of which graph a shape is, so this is for a model with one.
void takeLoggedShapes(const Graph& graph, const PlanningLog& log, ShapeOptions& options) {
    std::map<std::string, Shape> resized;
    std::optional<std::int32_t> batch;
    bool isBatched = true;
    for (std::size_t input = 0; input < graph.inputs.size(); ++input) {
        const Shape& own = graph.tensors[graph.inputs[input]].shape;
        const auto found = log.shapes.find(graph.inputs[input].value);
        if (found == log.shapes.end() || found->second.size() != own.size()) {
            return;
        }
        const Shape& logged = found->second;
        if (logged != own) {
            resized[std::to_string(input)] = logged;
        }
        if (!logged.empty()) {
            batch = batch.value_or(logged.front());
            isBatched = isBatched && logged.front() == batch &&
                        std::equal(own.begin() + 1, own.end(), logged.begin() + 1);
        }
    }
    if (isBatched && (!resized.empty() || log.mode == Mode::Training)) {
        options = {.signature = options.signature, .batch = batch};
    } else {
        options = {.signature = options.signature, .inputs = std::move(resized)};
    }
}

/// The backward pass reaches back to the first layer that is trained.
void takeLoggedLayers(const Graph& graph, const PlanningLog& log, TrainingOptions& options) {
    const auto backward = std::ranges::find_if(log.sorted, &PlanningLog::Order::isBackward);
    if (backward == log.sorted.end() || !backward->isWhole || backward->calls.empty()) {
        return;
    }
    const OperatorIndex first = std::ranges::min(backward->calls, {}, &PlanningLog::Call::op).op;
    const auto hasWeights = [](const Operator& op) {
        return op.code == OpCode::CONV_2D || op.code == OpCode::DEPTHWISE_CONV_2D ||
               op.code == OpCode::FULLY_CONNECTED;
    };
    if (graph.operators.has(first)) {
        const bool isPart =
            std::any_of(graph.operators.begin(), graph.operators.begin() + first.value, hasWeights);
        options.trainLayers = isPart ? graph.operators.nextIndex().value - first.value : 0;
        options.trainableOps.clear();
    }
}

}  // namespace

PlanOptions withLogSettings(const Model& model, PlanOptions options, const DeviceLog& log) {
    if (!log.runtime) {
        return options;
    }
    if (options.runtime.name.value_or(*log.runtime) != log.runtime) {
        options = onRuntime(std::move(options), *log.runtime);
    }
    const PlanningLog& planning = log.planning;
    if (planning.mode && planning.mode != options.training.mode) {
        options = withMode(std::move(options), *log.runtime, *planning.mode);
    }
    options.runtime.name = log.runtime;
    options.runtime.planner = planning.planner ? planning.planner : options.runtime.planner;
    options.runtime.executor = planning.executor.value_or(options.runtime.executor);
    if (model.graphs.size() == 1) {
        takeLoggedShapes(model.graphs[mainGraph], planning, options.shapes);
    }
    if (TrainingOptions& training = options.training; training.mode == Mode::Training) {
        training.optimizer = planning.optimizer ? planning.optimizer : training.optimizer;
        training.loss = planning.loss ? planning.loss : training.loss;
        takeLoggedLayers(model.graphs[mainGraph], planning, training);
    }
    return options;
}

PlanOptions filledFromLog(const Model& model, const PlanOptions& options, const DeviceLog& log) {
    const PlanOptions logged = withLogSettings(model, {}, log);
    const auto fill = [](auto& option, const auto& fromLog) { option = option ? option : fromLog; };
    PlanOptions filled = options;
    fill(filled.runtime.name, logged.runtime.name);
    if (!options.runtime.overlap) {
        fill(filled.runtime.planner, logged.runtime.planner);
    }
    if (options.runtime.executor == Executor::Linear) {
        filled.runtime.executor = logged.runtime.executor;
    }
    if (options.shapes.inputs.empty() && !options.shapes.batch && !options.whatIf.any()) {
        filled.shapes.inputs = logged.shapes.inputs;
        filled.shapes.batch = logged.shapes.batch;
    }
    if (logged.training.mode == Mode::Training) {
        filled.training.mode = Mode::Training;
        fill(filled.training.optimizer, logged.training.optimizer);
        fill(filled.training.loss, logged.training.loss);
        if (options.training.trainableOps.empty()) {
            fill(filled.training.trainLayers, logged.training.trainLayers);
        }
    }
    return filled;
}

}  // namespace arenascope
