#include "core/planning/search/plan_model.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/ir/shape_inference.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/open_sizes.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/run_findings.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/search/bank_plan.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/ideal_plan.h"
#include "core/planning/search/runtime_advice.h"

namespace arenascope {
namespace {

/// The model with the shapes that one pass has.
ModelPtr shapedModel(const Model& model, const PlanOptions& options,
                     const std::map<TensorIndex, Shape>& shapes) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    try {
        return std::make_shared<const Model>(inferShapes(model, entry, shapes));
    } catch (const InputError& error) {
        if (const Sentence open = openInputsText(model, options); !open.empty()) {
            throw RuledOut(sentence("{}; {}", sentenceOf(error), open));
        }
        if (shapes.empty()) {
            throw;
        }
        throw RuledOut(
            sentence("{}{}", sentenceOf(error),
                     options.shapes.inputs.empty()
                         ? ""
                         : sentence("; for an image of another size, try {}", mention("resolution"))));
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
        throw RuledOut(sentence("with {}: {}", whatIfText(options.whatIf), sentenceOf(error)));
    }
    return changed;
}

/// What a runtime's rules cannot tell from the shaped model.
void addFindingsOfLoading(Schedule& schedule, const Model& loaded, bool isResized) {
    const RuntimeTraits& runtime = traitsOf(schedule.options);
    if (rulesOf(runtime.runtime).refusalOfFile != nullptr) {
        if (auto refusal = rulesOf(runtime.runtime).refusalOfFile(loaded, schedule)) {
            schedule.findings.push_back(std::move(*refusal));
        }
    }
    if (const Device device = schedule.options.device.resolved();
        runtime.needsOperatingSystem && device.isMicrocontroller) {
        refuse(schedule, fmt::format("it needs Linux, which a {} does not run", nameOf(device.cpu)));
    }
    if (schedule.model->needsExport) {
        schedule.findings.push_back({Level::Warning, FindingKind::Resized,
                                     "The file's constants fix its context, so this is the plan of the model "
                                     "once it is exported with this one."});
    } else if (isResized && !runtime.resizes) {
        schedule.findings.push_back(
            {Level::Note, FindingKind::Resized,
             fmt::format("{} cannot resize inputs, so this is the plan of a model exported with these shapes",
                         nameOf(runtime.runtime))});
    }
}

/// Without `control` there is no search.
Schedule runtimeSchedule(const Model& model, PlanOptions options, const SearchControl* control) {
    options = completedOptions(model, std::move(options));
    if (options.whatIf.any() && !model.imagined) {
        return runtimeSchedule(*imaginedModel(model, options), options, control);
    }
    const RuntimeRules& rules = rulesOf(options);
    const ModelPtr prepared = rules.prepareModel != nullptr ? rules.prepareModel(model, options) : nullptr;
    const ModelPtr lengthened = withContextOf(prepared ? *prepared : model, options);
    const Model& taken = lengthened ? *lengthened : prepared ? *prepared : model;
    const std::map<TensorIndex, Shape> shapes = changedInputShapes(taken, options);
    const ModelPtr shaped = shapedModel(taken, options, shapes);
    Schedule schedule = control != nullptr && rules.search != nullptr
                            ? rules.search(shaped, options, *control)
                            : rules.schedule(shaped, options);
    addFindingsOfLoading(schedule, model, !shapes.empty() || lengthened);
    return schedule;
}

PlanPtr searchedPlan(const ModelPtr& model, PlanOptions options, const SearchControl& control) {
    options = completedOptions(*model, std::move(options));
    const RuntimeRules& rules = rulesOf(options);
    const bool mayRecompute = options.training.mode == Mode::Training && rules.trainingScheduler != nullptr;
    if (!traitsOf(options).searchesSchedule && !mayRecompute) {
        return placeSchedule(runtimeSchedule(*model, std::move(options), &control), control.stop);
    }
    ModelPtr changed = options.whatIf.any() && !model->imagined ? imaginedModel(*model, options) : model;
    if (const ModelPtr prepared = rules.prepareModel(*changed, options)) {
        changed = prepared;
    }
    if (const ModelPtr lengthened = withContextOf(*changed, options)) {
        changed = lengthened;
    }
    const ModelPtr shaped = shapedModel(*changed, options, changedInputShapes(*changed, options));
    return spreadOverBanks(planIdeal(shaped, options, control.stop), control.stop);
}

}  // namespace

PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    return searchedPlan(model, std::move(options), {stop});
}

Schedule plainSchedule(const Model& model, PlanOptions options) {
    return runtimeSchedule(model, std::move(options), nullptr);
}

PlanPtr tryPlan(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    try {
        return planWithoutAdvice(model, std::move(options), stop);
    } catch (const RuledOut&) {
        return nullptr;
    }
}

PlanPtr planModel(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop,
                  const std::function<void(double)>& onProgress) {
    requireRuntimeTakes(*model, options);
    const PlanPtr plan = withRuntimeAdvice(
        *model, options,
        searchedPlan(model, options, onProgress ? SearchControl{stop, onProgress} : SearchControl{stop}));
    return withRunFindings(withCollisionAdvice(model, plan, stop));
}

bool fitsBudget(const Plan& plan) {
    return plan.verdict && plan.verdict->fit == Fit::Fits;
}

}  // namespace arenascope
