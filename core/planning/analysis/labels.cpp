#include "core/planning/analysis/labels.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/ir/tile_names.h"

namespace arenascope {
namespace {

/// What tells a buffer from the others that hold the same tensor.
std::string copySuffix(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::vector<StepIndex>& uses = plan.uses[id];
    if (buffer.role == Role::Activation && !uses.empty() &&
        plan.schedule.steps[uses.front()].phase == Phase::Recompute) {
        return " (recomputed)";
    }
    if (buffer.role == Role::OptimizerState) {
        return " (moment)";
    }
    // A copy that one operator has to itself has a key like "op3.t5".
    return buffer.key.starts_with("op") ? fmt::format(" ({})", buffer.key.substr(0, buffer.key.find('.')))
                                        : "";
}

}  // namespace

std::string layerNameOf(std::string_view tensorName) {
    // The converter joins the names of all that it has fused. They may include constants that are shared with
    // other layers, so only a bias and the first name are sure to be this layer's.
    const std::size_t bias = tensorName.find("/BiasAdd");
    std::string_view scope =
        tensorName.substr(0, bias != std::string_view::npos ? bias : tensorName.find(';'));
    scope.remove_prefix(scope.rfind(';') + 1);
    if (bias == std::string_view::npos) {
        if (std::ranges::count(scope, '/') < 2) {
            return shortLayerName(scope);
        }
        scope = scope.substr(0, scope.rfind('/'));
        // Keras puts a normalisation's operations in a further scope of this name.
        if (constexpr std::string_view inner = "/batchnorm"; scope.ends_with(inner)) {
            scope.remove_suffix(inner.size());
        }
    }
    // The outermost scope is the model's, and some converters repeat it.
    const std::string_view model = scope.substr(0, scope.find('/') + 1);
    while (!model.empty() && scope.starts_with(model)) {
        scope.remove_prefix(model.size());
    }
    return shortLayerName(scope);
}

std::string tensorCaption(std::string_view tensorName) {
    const std::optional<TilePart> part = parseTileName(tensorName);
    return part ? part->text() : layerNameOf(tensorName);
}

std::string bufferLabel(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    if (buffer.name.empty()) {
        return buffer.key;
    }
    if (const std::optional<TilePart> part = parseTileName(buffer.name)) {
        return part->text();
    }
    const std::string_view prefix = buffer.role == Role::BackPropagated ? "∂"
                                    : buffer.role == Role::Gradient     ? "∇"
                                                                        : "";
    return buffer.tensor.valid()
               ? fmt::format("{}{}{}", prefix, layerNameOf(buffer.name), copySuffix(plan, id))
               : fmt::format("{}{}", prefix, buffer.name);
}

std::string bufferShape(const Plan& plan, BufferId buffer) {
    const Tensor* tensor = plan.schedule.tensorOf(buffer);
    if (tensor == nullptr || tensor->dynamic) {
        return {};
    }
    const bool hasBatchOfOne = tensor->rank() > 1 && tensor->shape.front() == 1 && !tensor->isConstant();
    return tensor->shape.empty()
               ? "scalar"
               : fmt::to_string(fmt::join(std::span(tensor->shape).subspan(hasBatchOfOne ? 1 : 0), "×"));
}

std::vector<StepIndex> stepsAtPeak(const Plan& plan) {
    std::vector<StepIndex> steps;
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        if (plan.live[step] == plan.live[plan.peakStep]) {
            steps.push_back(step);
        }
    }
    return steps;
}

}  // namespace arenascope
