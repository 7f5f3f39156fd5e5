#include "core/workflows/remedies/combination.h"

#include <numeric>

#include "core/ir/float_ends.h"
#include "core/planning/options/runtime_traits.h"
#include "core/rewrite/choice.h"

namespace arenascope {

namespace {

/// Lower is better, and all that fit in the same banks are equal.
auto distanceToFit(const Firmware& firmware) {
    const auto& verdict = firmware.verdict;
    if (firmware.fits()) {
        return std::tuple(false, banksInUse(*verdict), 0_B, 0_B);
    }
    return std::tuple(
        true, std::pair<std::size_t, std::size_t>(),
        verdict && verdict->ram && verdict->ram->state == Fit::Fits ? 0_B : firmware.requiredBytes,
        firmware.flashBytes);
}

}  // namespace

Combiner::Combiner(const std::vector<ModelPtr>& models, const Firmware& given, const std::stop_token& stop)
    : given_(given), models_(models) {
    PlanOptions options = given.options;
    options.runtime.planner = isStock(options) ? options.runtime.planner : std::nullopt;
    options.budget = given.sole() ? options.budget : BudgetOptions();
    for (const ModelPtr& model : models) {
        searches_.emplace_back(model, options, TilingProgress(), stop);
    }
}

RewriteStep Combiner::stepOf(std::size_t model, const RewriteGoal& goal, const Rewrite& rewrite) const {
    PlanOptions options = given_.options;
    options.runtime.planner = isStock(options) ? options.runtime.planner : std::nullopt;
    options.runtime.overlap = goal.overlap;
    options.whatIf.int8InputsAndOutputs = goal.passes.int8Ends;
    // The board stays named, since it tells the SDK, and so its flash still counts.
    options.budget = goal.budget;
    options.budget.flash = given_.options.budget.flash;
    return {model, goal.passes, options, rewrite};
}

/// The model as it is comes first.
std::vector<RewriteStep> Combiner::choicesOf(std::size_t model, RewriteGoal goal) {
    goal.passes.int8Ends = goal.passes.int8Ends &&
                           !floatEndsOf(models_[model]->graphs[given_.plans[model]->schedule.entry]).empty();
    const Rewrites rewrites = searches_[model].find(goal);
    std::vector<RewriteStep> choices{{.model = model, .rewrite = {models_[model], given_.plans[model]}}};
    for (const Rewrite& rewrite : rewrites.choices) {
        goal.passes.simplify = goal.passes.simplify || goal.passes.tile;
        goal.passes.tile = rewrite.tiled != Tiled::No;
        if (rewrite.model != models_[model]) {
            choices.push_back(stepOf(model, goal, rewrite));
        }
    }
    return choices;
}

Combination Combiner::combined(const Choices& choices, const Picks& picks) const {
    Combination result;
    std::vector<PlanPtr> plans;
    for (std::size_t model = 0; model < picks.size(); ++model) {
        plans.push_back(choices[model][picks[model]].rewrite.plan);
        if (picks[model] > 0) {
            result.steps.push_back(choices[model][picks[model]]);
        }
    }
    std::set<std::string> types;
    for (const PlanPtr& plan : plans) {
        types.merge(operatorTypesOf(plan->schedule));
    }
    const BudgetOptions budget = withAddedCode(given_.options.budget, given_.options.device,
                                               addedCodeOf(given_.operators, types, given_.options));
    result.firmware = makeFirmware(plans, budget);
    if (const ModelOrder best = result.firmware.bestOrder;
        !result.firmware.fits() && best.requiredBytes < result.firmware.requiredBytes) {
        std::vector<PlanPtr> ordered(plans.size());
        std::ranges::transform(best.models, ordered.begin(), [&](std::size_t model) { return plans[model]; });
        result.firmware = makeFirmware(std::move(ordered), budget);
        result.order = best.models;
    }
    return result;
}

/// The models share the largest head, and all else adds up. So for each size of that head, every model takes
/// the rewrite that adds least. Afterwards each goes back to the least costly one that does as well.
Combiner::Picks Combiner::bestPicks(const Choices& choices) const {
    const auto headOf = [&](const RewriteStep& step) {
        return given_.shared ? step.rewrite.plan->totalBytes : 0_B;
    };
    std::set<Bytes> heads;
    for (const std::vector<RewriteStep>& ofModel : choices) {
        std::ranges::transform(ofModel, std::inserter(heads, heads.end()), headOf);
    }
    Picks best(choices.size());
    auto least = distanceToFit(combined(choices, best).firmware);
    const auto tryPicks = [&](const Picks& picks, auto isBetter) {
        const auto shortfall = distanceToFit(combined(choices, picks).firmware);
        if (!isBetter(shortfall, least)) {
            return false;
        }
        best = picks;
        least = shortfall;
        return true;
    };
    for (const Bytes head : heads) {
        Picks picks;
        for (const std::vector<RewriteStep>& ofModel : choices) {
            const auto addedBy = [&](const RewriteStep& step) {
                return std::tuple(std::max(headOf(step), head),
                                  step.rewrite.plan->requiredBytes - headOf(step),
                                  step.rewrite.model->fileBytes());
            };
            picks.push_back(
                static_cast<std::size_t>(std::ranges::min_element(ofModel, {}, addedBy) - ofModel.begin()));
        }
        tryPicks(picks, std::less());
    }
    for (std::size_t model = 0; model < best.size(); ++model) {
        Picks picks = best;
        for (picks[model] = 0; picks[model] < best[model] && !tryPicks(picks, std::less_equal());) {
            ++picks[model];
        }
    }
    return best;
}

/// A command picks a tiling by a budget of its own, for which the search may find a cheaper one. This puts
/// that in the step's place. False if there was nothing left to confirm.
bool Combiner::confirm(RewriteStep& step) {
    if (!step.passes.tile || step.options.budget.limitsRam()) {
        return false;
    }
    const RewriteGoal goal{step.passes,
                           step.options.runtime.overlap,
                           {.ram = step.rewrite.plan->requiredBytes, .flash = given_.options.budget.flash}};
    step = stepOf(step.model, goal, searches_[step.model].find(goal).best());
    return true;
}

Combination Combiner::bestWith(const Passes& passes, bool overlap) {
    if (given_.sole()) {
        const RewriteGoal goal{passes, overlap, given_.options.budget};
        const Rewrites rewrites = searches_.front().find(goal);
        return {rewrites.changesModel() ? std::vector{stepOf(0, goal, rewrites.best())}
                                        : std::vector<RewriteStep>(),
                {},
                firmwareOf(rewrites.best().plan)};
    }
    Passes untiled = passes;
    untiled.tile = false;
    untiled.simplify = passes.simplify || passes.tile;
    Choices choices;
    for (std::size_t model = 0; model < models_.size(); ++model) {
        choices.push_back(choicesOf(model, {untiled, overlap}));
    }
    // Tiling takes seconds, so a model is searched only once it sets the size.
    for (std::vector<bool> isSearched(models_.size(), !passes.tile);;) {
        const Picks picks = bestPicks(choices);
        Combination best = combined(choices, picks);
        std::size_t deciding = best.firmware.decidingModel();
        deciding = best.order.empty() ? deciding : best.order[deciding];
        // Of two with the same head, either may be named.
        for (std::size_t model = 0; model < picks.size() && isSearched[deciding]; ++model) {
            const auto headOf = [&](std::size_t at) { return choices[at].back().rewrite.plan->totalBytes; };
            deciding = !isSearched[model] && headOf(model) > headOf(deciding) ? model : deciding;
        }
        if (!hasAllTheRamItWants(best.firmware.verdict) && !isSearched[deciding]) {
            isSearched[deciding] = true;
            choices[deciding] = choicesOf(deciding, {passes, overlap});
            continue;
        }
        bool isChanged = false;
        for (std::size_t model = 0; model < picks.size(); ++model) {
            isChanged = confirm(choices[model][picks[model]]) || isChanged;
        }
        if (!isChanged) {
            return best;
        }
    }
}

}  // namespace arenascope
