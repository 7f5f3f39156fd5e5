#include "arenascope/plan.h"
#include "core/formats/plan_json.h"
#include "core/planning/search/plan_model.h"

namespace arenascope::api {
namespace {

template <typename Enum>
std::optional<Enum> choiceOrDefault(const std::string& word, std::string_view what) {
    return word.empty() ? std::nullopt : std::optional(parseName<Enum>(word, what));
}

std::optional<std::int32_t> countOrDefault(std::int32_t count, std::string_view what) {
    require(count >= 0, "{} is {}, and may not be negative", what, count);
    return count == 0 ? std::nullopt : std::optional(count);
}

PlanOptions planOptionsOf(const PlanSettings& settings) {
    PlanOptions options;
    options.runtime.name = choiceOrDefault<Runtime>(settings.runtime, "runtime");
    options.runtime.planner = choiceOrDefault<Planner>(settings.planner, "planner");
    options.shapes.signature = settings.signature;
    for (const auto& [index, shape] : settings.inputShapes) {
        options.shapes.inputs[std::to_string(index)] = shape;
    }
    options.shapes.batch = countOrDefault(settings.batch, "batch");
    options.runtime.keepInput = settings.keepInput;
    options.runtime.overlap = settings.overlap;
    options.training.mode = settings.training ? Mode::Training : Mode::Inference;
    options.training.trainLayers = countOrDefault(settings.trainLayers, "trainLayers");
    options.training.loss = choiceOrDefault<Loss>(settings.loss, "loss");
    options.training.optimizer = choiceOrDefault<Optimizer>(settings.optimizer, "optimizer");
    options.training.recompute = settings.recompute;
    options.training.microBatch = countOrDefault(settings.microBatch, "microBatch");
    return options;
}

}  // namespace

Plan::Plan(Model model, PlanSettings settings)
    : model_(std::move(model)),
      settings_(std::move(settings)),
      plan_(planModel(model_.model_, planOptionsOf(settings_))) {}

std::int64_t Plan::requiredBytes() const {
    return plan_->requiredBytes.value;
}

std::int64_t Plan::totalBytes() const {
    return plan_->totalBytes.value;
}

std::int64_t Plan::lowerBound() const {
    return plan_->lowerBound.value;
}

bool Plan::isExact() const {
    return !plan_->estimated && !plan_->hasUnknownSizes;
}

std::vector<FindingInfo> Plan::findings() const {
    std::vector<FindingInfo> findings;
    findings.reserve(plan_->findings.size());
    for (const Finding& finding : plan_->findings) {
        findings.push_back(
            {std::string(nameOf(finding.level)), std::string(nameOf(finding.kind)), finding.message});
    }
    return findings;
}

std::string Plan::json() const {
    return planJson(*plan_);
}

}  // namespace arenascope::api
