#include <algorithm>

#include "arenascope/plan.h"
#include "core/compile/compile.h"
#include "core/formats/plan_json.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/search/plan_model.h"

namespace arenascope::api {
namespace {

/// The settings as the flags that say the same, less those at their defaults.
std::vector<std::pair<std::string, std::string>> flagValuesOf(const PlanSettings& settings) {
    const auto count = [](std::int32_t value) { return value == 0 ? std::string() : std::to_string(value); };
    const auto toggle = [](bool isOn) { return std::string(isOn ? "true" : ""); };
    std::vector<std::pair<std::string, std::string>> values{{"runtime", settings.runtime},
                                                            {"planner", settings.planner},
                                                            {"signature", settings.signature},
                                                            {"batch", count(settings.batch)},
                                                            {"keep-input", toggle(settings.keepInput)},
                                                            {"overlap", toggle(settings.overlap)},
                                                            {"mode", settings.training ? "training" : ""},
                                                            {"train-layers", count(settings.trainLayers)},
                                                            {"loss", settings.loss},
                                                            {"optimizer", settings.optimizer},
                                                            {"recompute", toggle(settings.recompute)},
                                                            {"micro-batch", count(settings.microBatch)}};

    std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
    std::ranges::copy(settings.options, std::back_inserter(values));
    return values;
}

PlanOptions planOptionsOf(const PlanSettings& settings) {
    PlanOptions options;
    for (const auto& [index, shape] : settings.inputShapes) {
        options.shapes.inputs[std::to_string(index)] = shape;
    }
    for (const auto& entry : flagValuesOf(settings)) {
        const Option& option = optionNamed(entry.first);
        within(option.flag(), [&] { option.set(options, entry.second); });
    }
    return onNamedBoard(options, settings.boardTable);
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

std::optional<VerdictInfo> Plan::verdict() const {
    if (!plan_->verdict) {
        return std::nullopt;
    }
    return VerdictInfo{std::string(nameOf(plan_->verdict->fit)), plan_->verdict->summary};
}

std::string Plan::json() const {
    return planJson(*plan_);
}

void Plan::writeProgram(const std::string& sourceFile) const {
    arenascope::writeProgram(compilePlan(model_.model_, plan_, sourceFile), sourceFile);
}

}  // namespace arenascope::api
