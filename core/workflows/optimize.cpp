#include "core/workflows/optimize.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/model_file/model_edit.h"
#include "core/model_file/model_patch.h"
#include "core/model_file/model_reader.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/operator_order.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/kept_inputs.h"
#include "core/rewrite/place/offline_placement.h"

namespace arenascope {
namespace {

using Orders = std::map<GraphIndex, OperatorOrder>;

/// The options under which the runtime loads a file: what goes into an offline plan is none of its business.
PlanOptions optionsOfLoading(const Model& model, PlanOptions options) {
    const RuntimeTraits& runtime = traitsOf(runtimeFor(model, options));
    const std::string_view name = nameOf(runtime.runtime);
    ruleOutUnless(runtime.ships,
                  "optimize writes a model for a real runtime; use --runtime tflm, onert or onert-micro");
    ruleOutUnless(options.training.mode == Mode::Inference,
                  "optimize is for inference; for training, use `arenascope fit`");
    ruleOutUnless(!options.whatIf.any(),
                  "a what-if model has no weights, so it cannot be written; convert or train it first");
    ruleOutUnless(runtime.readsOfflinePlan || !options.runtime.overlap,
                  "a model cannot tell {} where its tensors go, so --overlap needs --runtime tflm", name);
    ruleOutUnless(
        options.device.cpu || !options.runtime.overlap,
        "no overlap is safe with every kernel library, so --overlap needs your device: give --cpu or "
        "--board, or --cpu host for the reference kernels");
    if (runtime.readsOfflinePlan) {
        options.runtime.overlap = options.runtime.keepInput = false;
        if (options.runtime.planner == Planner::Optimal) {
            options.runtime.planner.reset();
        }
    }
    options = completedOptions(model, std::move(options));
    ruleOutUnless(isStock(options), "{} does not ship with this planner; leave out --planner", name);
    ruleOutUnless(
        runtime.resizes || changedInputShapes(model, options).empty(),
        "{} takes its shapes from the file; export the model with other shapes instead of --batch or --shape",
        name);
    return options;
}

/// A compiler for an accelerator, such as Vela, builds its offline plan's addresses into a custom operator.
bool dependsOnItsOffsets(const Model& model) {
    return model.metadata.contains(offlinePlanName) &&
           std::ranges::any_of(model.graphs, [](const Graph& graph) {
               return std::ranges::count(graph.operators, OpCode::CUSTOM, &Operator::code) > 0;
           });
}

/// --scratch may name operators by their indexes.
PlanOptions renumbered(PlanOptions options, const OperatorOrder& order) {
    std::map<std::string, Bytes> moved;
    for (std::size_t position = 0; position < order.size() && !options.runtime.scratch.empty(); ++position) {
        if (const auto given = options.runtime.scratch.extract(std::to_string(order[position].value))) {
            moved[std::to_string(position)] = given.mapped();
        }
    }
    options.runtime.scratch.merge(moved);
    return options;
}

ModelPtr reorderedWithoutPlan(const Model& model, const Orders& orders) {
    auto copy = std::make_shared<Model>(model);
    copy->metadata.erase(offlinePlanName);
    for (const auto& [graph, order] : orders) {
        std::ranges::transform(
            order, copy->graphs[graph].operators.begin(),
            [&, index = graph](OperatorIndex op) { return model.graphs[index].operators[op]; });
    }
    return copy;
}

ModelPtr withoutOfflinePlan(const ModelPtr& model) {
    ModelEdit edit(model);
    edit.removeMetadata(offlinePlanName);
    return edit.apply().model;
}

/// Nothing if the inputs must be kept and cannot be.
std::optional<Optimization> rewrite(const Optimization& original, const Orders& orders,
                                    const PlanOptions& wanted, const std::stop_token& stop) {
    const Model& model = *original.model;
    const Schedule& before = original.before->schedule;
    const PlanOptions options =
        orders.contains(before.entry) ? renumbered(before.options, orders.at(before.entry)) : before.options;
    Optimization result{.before = original.before,
                        .addsOfflinePlan = traitsOf(runtimeFor(model, options)).readsOfflinePlan,
                        .keepsInputs = original.keepsInputs};
    ModelPatch patch{.orders = orders};
    std::string offlinePlan;
    if (result.addsOfflinePlan) {
        offlinePlan =
            offlinePlanFor(planWithoutAdvice(reorderedWithoutPlan(model, orders), options, stop)->schedule,
                           {.overlap = wanted.runtime.overlap, .keepInput = original.keepsInputs}, stop);
        patch.metadata[offlinePlanName] = asData(offlinePlan);
    }
    result.dropsOfflinePlan = !result.addsOfflinePlan && model.metadata.contains(offlinePlanName);
    const ModelPtr base = result.dropsOfflinePlan ? withoutOfflinePlan(original.model) : original.model;
    result.model = parseModel(copyToSharedData(asData(patchedFile(*base, patch))), nameOfRewrite(model.name));
    if (result.keepsInputs) {
        result.model = withInputsOutOfReach(result.model, options);
        if (!result.model) {
            return std::nullopt;
        }
    }
    result.after = planWithoutAdvice(result.model, options, stop);
    for (const auto& [graph, order] : orders) {
        for (std::size_t position = 0; position < order.size(); ++position) {
            result.movedOperators += order[position] == OperatorIndex(position) ? 0 : 1;
        }
    }
    return result;
}

/// With no device named, the file may go to any.
bool endangersADevice(const Plan& plan) {
    return !plan.schedule.options.device.cpu && !overlapHazards(plan).empty();
}

/// Lower is better. Only the whole arena counts: a smaller head gains nothing if start-up needs more anyway.
auto badnessOf(const Optimization& optimization) {
    const Plan& plan = *optimization.after;
    return std::tuple(std::ranges::count(plan.findings, Level::Error, &Finding::level),
                      endangersADevice(plan), plan.requiredBytes);
}

/// Other kernels ask for other scratch, and a tight plan may have no gap for it where the runtime's own had.
std::vector<std::string> lossesOnCommonCpus(const ModelPtr& original, const Optimization& result,
                                            const std::stop_token& stop) {
    std::vector<std::string> losses;
    for (const Cpu cpu : commonCpus) {
        const auto planOnCpu = [&](const ModelPtr& model, PlanOptions options) {
            options.device = {.cpu = cpu};
            options.runtime.persistent.reset();
            return tryPlan(model, std::move(options), stop);
        };
        const PlanPtr before = planOnCpu(original, result.before->schedule.options);
        const PlanPtr after = planOnCpu(result.model, result.after->schedule.options);
        if (before && after && !after->hasErrors() && after->requiredBytes > before->requiredBytes) {
            losses.push_back(fmt::format("On {} the new model needs {} bytes, more than the original's {}.",
                                         nameOf(cpu), groupedDigits(after->requiredBytes.value),
                                         groupedDigits(before->requiredBytes.value)));
        }
    }
    return losses;
}

}  // namespace

std::string nameOfRewrite(const Path& original) {
    return original.stem().string() + "-optimized" + original.extension().string();
}

Optimization optimizeModel(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop) {
    return verifiedOptimization(model, options, searchOptimization(model, options, stop), stop);
}

Optimization verifiedOptimization(const ModelPtr& model, const PlanOptions& options, Optimization result,
                                  const std::stop_token& stop) {
    if (result.changesModel()) {
        result.verification = verifyRewrite(model, result.after, result.agreement);
        // A user who keeps the inputs has asked for a larger arena.
        if (!options.device.cpu && !result.keepsInputs && result.addsOfflinePlan) {
            result.warnings = lossesOnCommonCpus(model, result, stop);
        }
    }
    for (const OverlapHazard& hazard : overlapHazards(*result.after)) {
        result.warnings.push_back(fmt::format("With its overlaps, the model {}.", hazard.text()));
    }
    return result;
}

Optimization searchOptimization(const ModelPtr& model, const PlanOptions& options,
                                const std::stop_token& stop) {
    const PlanPtr before = planWithoutAdvice(model, optionsOfLoading(*model, options), stop);
    const RuntimeTraits& runtime = traitsOf(before->schedule.options);
    const Optimization original{.before = before,
                                .after = before,
                                .model = model,
                                .keepsInputs = runtime.readsOfflinePlan &&
                                               (options.runtime.keepInput || wasPlannedToKeepInputs(*before)),
                                .boundToItsOffsets = dependsOnItsOffsets(*model)};

    std::vector<Orders> candidates;
    if (!original.boundToItsOffsets) {
        if (runtime.readsOfflinePlan) {
            candidates.emplace_back();
        }
        // The order is judged by the runtime's own plan in the end, so both guesses at what it shares get a
        // try.
        for (const bool inPlace : {false, true}) {
            const OrderRules rules{.inPlace = inPlace,
                                   .overlap = options.runtime.overlap,
                                   .keepInput = options.runtime.keepInput || original.keepsInputs};
            Orders orders = inPlace && runtime.readsOfflinePlan
                                ? Orders()
                                : lowerPeakOrders(before->schedule, rules, stop);
            if (!orders.empty() && std::ranges::count(candidates, orders) == 0) {
                candidates.push_back(std::move(orders));
            }
        }
    }
    Optimization best = original;
    bool acceptable = !original.keepsInputs || withInputsOutOfReach(model, before->schedule.options) == model;
    const auto faults = runtime.hasKernelLibraries
                            ? std::optional(tflm::FaultBaseline(*before->schedule.model, options.device.sdk))
                            : std::nullopt;
    for (const Orders& orders : candidates) {
        std::optional<Optimization> candidate = rewrite(original, orders, options, stop);
        if (candidate && !hasMemoryFault(*candidate->after) &&
            !(faults && faults->isWorsenedBy(*candidate->after->schedule.model)) &&
            (!acceptable || badnessOf(*candidate) < badnessOf(best))) {
            best = std::move(*candidate);
            acceptable = true;
        }
    }
    ruleOutUnless(acceptable, "{}: no safe offline plan that keeps the inputs can be written into it",
                  model->name);
    return best;
}

}  // namespace arenascope
