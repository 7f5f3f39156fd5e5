#include "core/planning/search/plan_model.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/ir/shape_inference.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/refusals.h"
#include "core/planning/search/bank_plan.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/ideal_plan.h"

namespace arenascope {
namespace {

/// The model with the shapes that one pass has.
ModelPtr shapedModel(const Model& model, const PlanOptions& options,
                     const std::map<TensorIndex, Shape>& shapes) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    try {
        return std::make_shared<const Model>(inferShapes(model, entry, shapes));
    } catch (const InputError& error) {
        if (shapes.empty()) {
            throw;
        }
        throw RuledOut(fmt::format(
            "{}{}", error.what(),
            options.shapes.inputs.empty() ? "" : "; for an image of another size, try --resolution"));
    }
}

ModelPtr imaginedModel(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    auto changed = std::make_shared<const Model>(changedNetwork(model, entry, options.whatIf));
    const auto namesIndex = [](const auto& scratch) {
        return std::isdigit(static_cast<unsigned char>(scratch.first[0])) != 0;
    };
    ruleOutUnless(changed->graphs[entry].operators.size() == model.graphs[entry].operators.size() ||
                      (options.training.trainableOps.empty() &&
                       std::ranges::none_of(options.runtime.scratch, namesIndex)),
                  "{}: this change removes operators, so no option can name them by index", model.name);
    try {
        inferShapes(*changed, entry, {});
    } catch (const InputError& error) {
        throw RuledOut(fmt::format("with {}: {}", whatIfText(options.whatIf), error.what()));
    }
    return changed;
}

/// What a runtime's rules cannot tell from the shaped model.
void addFindingsOfLoading(Schedule& schedule, const Model& loaded, bool isResized) {
    const RuntimeTraits& runtime = traitsOf(schedule.options);
    if (runtime.refusalOfFile != nullptr) {
        if (auto refusal = runtime.refusalOfFile(loaded, schedule)) {
            schedule.findings.push_back(std::move(*refusal));
        }
    }
    if (const Device device = schedule.options.device.resolved();
        runtime.needsOperatingSystem && device.isMicrocontroller) {
        refuse(schedule, fmt::format("it needs Linux, which a {} does not run; use onert-micro or tflm",
                                     nameOf(device.cpu)));
    }
    if (isResized && !runtime.resizes) {
        schedule.findings.push_back(
            {Level::Note, FindingKind::Resized,
             fmt::format("{} cannot resize inputs, so this is the plan of a model exported with these shapes",
                         nameOf(runtime.runtime))});
    }
}

}  // namespace

PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    options = completedOptions(*model, std::move(options));
    if (options.whatIf.any() && !model->imagined) {
        return planWithoutAdvice(imaginedModel(*model, options), options, stop);
    }
    const RuntimeTraits& runtime = traitsOf(options);
    const std::map<TensorIndex, Shape> shapes = changedInputShapes(*model, options);
    const ModelPtr shaped = shapedModel(*model, options, shapes);
    if (runtime.searchesSchedule) {
        return spreadOverBanks(planIdeal(shaped, options, stop), stop);
    }
    Schedule schedule = runtime.schedule(shaped, options);
    addFindingsOfLoading(schedule, *model, !shapes.empty());
    return placeSchedule(std::move(schedule), stop);
}

PlanPtr tryPlan(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    try {
        return planWithoutAdvice(model, std::move(options), stop);
    } catch (const RuledOut&) {
        return nullptr;
    }
}

PlanPtr planModel(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    return withCollisionAdvice(model, planWithoutAdvice(model, std::move(options), stop), stop);
}

bool fitsBudget(const Plan& plan) {
    return plan.verdict && plan.verdict->fit == Fit::Fits;
}

}  // namespace arenascope
