#include "core/rewrite/rewrite_search.h"

#include "core/ir/ruled_out.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/budget/banks.h"
#include "core/planning/budget/demand.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/runtimes/open_sizes.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/choice.h"
#include "core/rewrite/int8_ends/int8_ends.h"
#include "core/rewrite/place/kept_inputs.h"
#include "core/rewrite/place/place.h"
#include "core/rewrite/rewrite_rules.h"
#include "core/rewrite/strip/strip.h"
#include "core/simplify/simplify.h"

namespace arenascope {

namespace {

/// A smaller gain does not pay for the new kernels and the time, unless it makes the model fit.
constexpr std::int64_t leastGainPercent = 2;

/// With more operators, a full search for tilings takes from ten seconds to a minute. So for a budget a brief
/// one comes first, and the full one follows only if that has missed the budget by less than it could gain.
constexpr std::int64_t mostOperatorsOfSmallNetwork = 60;
constexpr std::int64_t mostGainOfFullSearchPercent = 25;

/// Other kernels ask for other scratch, and a tight plan may have no gap for it where the runtime's own had.
std::vector<std::string> lossesOnCommonCpus(const Rewrite& original, const Rewrite& result) {
    std::vector<std::string> losses;
    for (const Cpu cpu : commonCpus) {
        const auto planOnCpu = [&](const ModelPtr& model, PlanOptions options) {
            options.device = {.cpu = cpu};
            options.runtime.persistent.reset();
            return tryPlan(model, std::move(options));
        };
        const PlanPtr before = planOnCpu(original.model, original.plan->schedule.options);
        const PlanPtr after = planOnCpu(result.model, result.plan->schedule.options);
        if (before && after && !after->hasErrors() && after->requiredBytes > before->requiredBytes) {
            losses.push_back(fmt::format("On {} the new model needs {} bytes, more than the original's {}.",
                                         nameOf(cpu), groupedDigits(after->requiredBytes.value),
                                         groupedDigits(before->requiredBytes.value)));
        }
    }
    return losses;
}

Verification verified(const Rewrite& original, const Rewrite& result, bool hasOtherEnds) {
    Verification verification;
    const PlanOptions& options = original.plan->schedule.options;
    if (result.model != original.model) {
        // Strips add up their floats in another order.
        const bool isExact = result.tiled == Tiled::No && !hasOtherEnds;
        verification = verifyRewrite(original.model, result.plan,
                                     isExact ? Agreement::Identical : Agreement::FloatsToRounding);
        // A user who keeps the inputs has asked for a larger arena.
        if (!options.device.cpu && !result.keepsInputs && traitsOf(options).readsOfflinePlan) {
            verification.warnings = lossesOnCommonCpus(original, result);
        }
    }
    for (const OverlapHazard& hazard : overlapHazards(*result.plan)) {
        verification.warnings.push_back(fmt::format("With its overlaps, the model {}.", hazard.text()));
    }
    return verification;
}

/// A measured tail, and scratch that is given by an operator's index, hold only for the operators as they
/// are.
bool namesOperators(const PlanOptions& options) {
    return options.runtime.persistent || std::ranges::any_of(options.runtime.scratch, [](const auto& entry) {
               return entry.first.find_first_not_of("0123456789") == std::string::npos;
           });
}

/// The size of the whole arena that is most worth reaching: that of the fastest bank which `least` fits.
Bytes targetOf(const Verdict& verdict, Bytes least) {
    for (const MemoryUse& bank : verdict.banks) {
        if (const Bytes room = bank.capacity - bank.reserve; verdict.banks.size() > 1 && least <= room) {
            return room;
        }
    }
    return verdict.available;
}

/// Keeps the first, the one that is chosen, and those that clearly need less than all with less work.
void thinOut(Rewrites& rewrites, const BudgetOptions& budget) {
    std::vector<Rewrite> all = std::exchange(rewrites.choices, {});
    const bool isTimed =
        std::ranges::all_of(all, [](const Rewrite& rewrite) { return rewrite.costs.extraTime.has_value(); });
    std::ranges::stable_sort(all.begin() + 1, all.end(), {}, [&](const Rewrite& rewrite) {
        return std::pair(isTimed ? rewrite.costs.instructions : rewrite.costs.multiplyAdds,
                         rewrite.searchedInstructions);
    });
    const ModelPtr needed = budget.limitsRam() || budget.flash ? all[chosenFor(all, budget)].model : nullptr;
    std::vector<Rewrite>& kept = rewrites.choices;
    for (Rewrite& rewrite : all) {
        const auto isWorthIt = [&] {
            // A loop needs several more kernels than strips do, so it must clearly beat them too.
            const Bytes toBeat = ramOf(rewrite.tiled == Tiled::InALoop ? kept.back() : kept.front(), budget);
            return ramOf(rewrite, budget) <= toBeat * (100 - leastGainPercent) / 100 &&
                   ramOf(rewrite, budget) < ramOf(kept.back(), budget);
        };
        const auto& verdict = rewrite.plan->verdict;
        if (kept.empty() || isWorthIt() ||
            (rewrite.model == needed && budget.limitsRam() && verdict && verdict->fit == Fit::Fits)) {
            kept.push_back(std::move(rewrite));
        }
    }
    rewrites.chosen = chosenFor(kept, budget);
}

}  // namespace

RewriteSearch::RewriteSearch(const ModelPtr& model, const PlanOptions& options, TilingProgress progress,
                             std::stop_token stop)
    : original_{model, planWithoutAdvice(model, optionsOfLoading(*model, options), stop)},
      progress_(std::move(progress)),
      stop_(std::move(stop)) {
    original_.costs = costsOf(original_, *original_.plan);
    original_.keepsInputs = traitsOf(original_.plan->schedule.options).readsOfflinePlan &&
                            (options.runtime.keepInput || wasPlannedToKeepInputs(*original_.plan));
}

const Rewrite& RewriteSearch::withEnds(bool quantized) {
    if (quantized && !quantizedEnds_) {
        const Schedule& schedule = original_.plan->schedule;
        Rewrite result = original_;
        ruleOutUnless(!dependsOnItsOffsets(*result.model) && !namesOperators(schedule.options),
                      "{}: {} removes operators, so neither an offline plan for a custom operator, {} nor {} "
                      "by index can go with it",
                      result.model->name, mention("int8-io"), mention("persistent"), mention("scratch"));
        result.model = withQuantizedEnds(result.model, schedule.entry);
        ruleOutUnless(result.model != original_.model,
                      "{}: it does not quantise a float input or dequantise an output", result.model->name);
        result.plan = planWithoutAdvice(result.model, schedule.options, stop_);
        result.changes.emplace_back(
            "The firmware must now quantise the inputs and dequantise the outputs itself.");
        quantizedEnds_ = std::move(result);
    }
    return quantized ? *quantizedEnds_ : original_;
}

const Rewrite& RewriteSearch::simpler(const Rewrite& start) {
    const auto [known, isNew] = simplified_.try_emplace(start.model, start);
    const Schedule& schedule = start.plan->schedule;
    const PlanOptions& options = schedule.options;
    if (!isNew || dependsOnItsOffsets(*start.model) || namesOperators(options) ||
        schedule.entry != mainGraph) {
        return known->second;
    }
    const auto [model, changes] =
        simplified(start.model, !traitsOf(options).resizes && openInputsText(*start.model, options).empty());
    const PlanPtr plan = model != start.model ? tryPlan(model, options, stop_) : nullptr;
    if (plan &&
        !(traitsOf(options).hasKernelLibraries &&
          tflm::FaultBaseline(*schedule.model, options.device.sdk).isWorsenedBy(*plan->schedule.model))) {
        known->second.model = model;
        known->second.plan = plan;
        std::ranges::copy(changes, std::back_inserter(known->second.changes));
    }
    return known->second;
}

const Rewrite& RewriteSearch::placedOnce(const Rewrite& start, bool overlap) {
    const auto known = placed_.find({start.model, overlap});
    return known != placed_.end() ? known->second
                                  : placed_[{start.model, overlap}] = placed(start, overlap, stop_);
}

const TilePass& RewriteSearch::tiledOnce(const Rewrite& start, const TileGoal& goal) {
    return tiled_.try_emplace({start.model, goal}, start, goal, progress_, stop_).first->second;
}

std::vector<Rewrite> RewriteSearch::tilings(const Rewrite& start, const Rewrite& plain,
                                            const RewriteGoal& goal) {
    TileGoal ofTiling{goal.passes, goal.overlap};
    ofTiling.passes.strip = false;
    if (const auto& verdict = plain.plan->verdict;
        verdict && verdict->ram && plain.costs.operators > mostOperatorsOfSmallNetwork) {
        ofTiling.isBrief = true;
        Bytes least = plain.plan->requiredBytes;
        for (const Rewrite& rewrite : tiledOnce(start, ofTiling).found()) {
            least = std::min(least, rewrite.plan->requiredBytes);
        }
        const Bytes hoped = least * (100 - mostGainOfFullSearchPercent) / 100;
        ofTiling.isBrief = least <= targetOf(*verdict, hoped) || hoped > targetOf(*verdict, hoped);
    }
    std::vector<Rewrite> found;
    const auto collect = [&](const TilePass& pass) {
        Bytes least = plain.plan->requiredBytes;
        for (const Rewrite& rewrite : pass.found()) {
            least = std::min(least, found.emplace_back(finished(rewrite, goal)).plan->requiredBytes);
        }
        const auto& verdict = plain.plan->verdict;
        if (goal.budget.limitsRam() && verdict && targetOf(*verdict, least) < plain.plan->requiredBytes) {
            if (const std::optional<Rewrite> cheapest = pass.cheapestWithin(targetOf(*verdict, least))) {
                found.push_back(finished(*cheapest, goal));
            }
        }
    };
    const TilePass& pass = tiledOnce(start, ofTiling);
    collect(pass);
    // Only where the flash is what stands in the way does the search run again, within the room that is left.
    const auto& ofPlain = plain.plan->verdict;
    const auto& ofBest = found.empty() ? ofPlain : found[chosenFor(found, goal.budget)].plan->verdict;
    if (ofBest && ofBest->lacksFlash() && !ofBest->lacksRam() && ofPlain && ofPlain->flash) {
        const Bytes growth = plain.model->fileBytes() - finished(start, goal).model->fileBytes();
        const PlanOptions& options = plain.plan->schedule.options;
        const Bytes code = flashHoldsCode(goal.budget, options.device)
                               ? addedCodeOf(plain.model->operatorTypes(), operatorTypesOfStrips(), options)
                               : 0_B;
        if (const Bytes room = ofPlain->flash->headroom() + growth - pass.errorOfGrowth() - code;
            room > 0_B) {
            ofTiling.mostGrowth = room;
            collect(tiledOnce(start, ofTiling));
        }
    }
    return found;
}

Rewrite RewriteSearch::finished(Rewrite rewrite, const RewriteGoal& goal) const {
    const bool hasNewPlan =
        rewrite.model != original_.model && rewrite.model->metadata.contains(offlinePlanName);
    if (hasNewPlan) {
        rewrite.changes.push_back(fmt::format(
            "Added an offline plan, which {}.",
            rewrite.keepsInputs ? "keeps the inputs"
                                : sentence("overwrites the inputs; {} keeps them", mention("keep-input"))));
    } else if (rewrite.model != original_.model && original_.model->metadata.contains(offlinePlanName)) {
        rewrite.changes.emplace_back(
            "Dropped its offline plan for TFLite Micro, which holds only for the old operators in their old "
            "order.");
    }
    if (goal.passes.strip) {
        rewrite = stripped(std::move(rewrite), *original_.model);
    }
    const auto plan = std::make_shared<Plan>(*rewrite.plan);
    if (rewrite.model != original_.model) {
        for (ModelPtr* model : {&rewrite.model, &plan->schedule.model}) {
            auto named = std::make_shared<Model>(**model);
            named->name = nameOfRewrite(original_.model->name);
            *model = std::move(named);
        }
    }
    rewrite.plan = plan;
    rewrite.costs = costsOf(rewrite, *original_.plan);
    plan->schedule.options.budget =
        withAddedCode(goal.budget, plan->schedule.options.device, rewrite.costs.addedCode);
    renewVerdict(*plan);
    rewrite.verification =
        std::async(std::launch::deferred, verified, original_, rewrite, goal.passes.int8Ends);
    return rewrite;
}

Rewrites RewriteSearch::find(RewriteGoal goal) {
    requireSuitable(goal, original_.plan->schedule.options);
    goal.passes.simplify = goal.passes.simplify || goal.passes.tile;
    const Rewrite* start = &withEnds(goal.passes.int8Ends);
    if (const Rewrite& simple = goal.passes.simplify ? simpler(*start) : *start;
        simple.model != start->model && badnessOf(*placedOnce(simple, goal.overlap).plan) <=
                                            badnessOf(*placedOnce(*start, goal.overlap).plan)) {
        start = &simple;
    }
    const Rewrite plain = finished(placedOnce(*start, goal.overlap), goal);
    Rewrites rewrites{original_, {plain}};
    if (goal.passes.tile) {
        rewrites.whyNotTiled = refusalToTile(*plain.plan);
        if (rewrites.whyNotTiled.empty() && !goal.wantsAllChoices &&
            hasAllTheRamItWants(plain.plan->verdict)) {
            rewrites.whyNotTiled = "The budget has enough RAM without it.";
        }
        if (rewrites.whyNotTiled.empty()) {
            std::ranges::move(tilings(*start, plain, goal), std::back_inserter(rewrites.choices));
            thinOut(rewrites, goal.budget);
        }
    }
    return rewrites;
}

RewriteGoal goalOf(const PlanOptions& options, Passes passes) {
    passes.int8Ends = options.whatIf.int8InputsAndOutputs;
    return {passes, options.runtime.overlap, options.budget};
}

Rewrites findRewrites(const ModelPtr& model, const PlanOptions& options, Passes passes,
                      const TilingProgress& progress, const std::stop_token& stop) {
    return RewriteSearch(model, options, progress, stop).find(goalOf(options, passes));
}

}  // namespace arenascope
