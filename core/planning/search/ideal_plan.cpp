#include "core/planning/search/ideal_plan.h"

#include <algorithm>

#include "core/planning/budget/banks.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/search/operator_order.h"
#include "core/planning/search/recompute_search.h"

namespace arenascope {
namespace {

/// The search only estimates what a choice saves, so its plan may miss the budget. It then asks for the
/// missing bytes and an eighth more. Each try costs a whole plan, and after the last it takes the lowest peak
/// there is.
constexpr int mostTriesForBudget = 3;
constexpr int savingPerMargin = 8;

PlanPtr placeIdeal(const ModelPtr& model, const PlanOptions& options, const IdealChoices& choices,
                   const std::stop_token& stop) {
    return placeSchedule(scheduleIdeal(model, options, choices), stop);
}

/// A lower peak of live bytes does not always pack into a smaller arena. So it also places the file's
/// order, with and without sharing in place, whenever the peak of that is below the best arena so far.
PlanPtr planIdealInference(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop) {
    const GraphIndex entry = entryGraph(*model, options.shapes.signature);
    Schedule inFileOrder = scheduleIdeal(model, options);
    OrderRules rules{.inPlace = true,
                     .overlap = options.runtime.overlap,
                     .keepInput = options.runtime.keepInput,
                     .device = options.device.resolved()};
    const IdealChoices choices{.orders = lowerPeakOrders(inFileOrder, rules, stop)};
    PlanPtr best = choices.orders.empty() ? placeSchedule(std::move(inFileOrder), stop)
                                          : placeIdeal(model, options, choices, stop);
    const bool sharesInPlace = std::ranges::any_of(
        best->schedule.buffers, [](const Buffer& buffer) { return buffer.aliasOf().valid(); });
    for (const bool inPlace : {true, false}) {
        // That would be the schedule which has been placed already.
        if (((inPlace || !sharesInPlace) && choices.orders.empty()) || stop.stop_requested()) {
            continue;
        }
        rules.inPlace = inPlace;
        const OrderProblem problem = orderProblemOf(model->graphs[entry], rules);
        if (OrderProfile(problem, fileOrder(problem.tasks.size())).peak() < best->totalBytes) {
            const PlanPtr plainer = placeIdeal(model, options, {.inPlace = inPlace}, stop);
            best = plainer->totalBytes < best->totalBytes ? plainer : best;
        }
    }
    return best;
}

/// What no planner can beat without recomputation. It takes far less time than a search for the best offsets.
Bytes leastRequiredBytes(Schedule plain) {
    plain.options.runtime.planner = Planner::Bump;
    const PlanPtr stacked = placeSchedule(std::move(plain));
    return requiredBytesWith(stacked->lowerBound, stacked->schedule.outside);
}

/// One that fits, or else the search's lowest.
PlanPtr planToSave(RecomputeSearch& search, Bytes saving, Bytes available,
                   const TrainingScheduler& scheduleWith, const std::stop_token& stop) {
    for (int tries = 0; tries < mostTriesForBudget; ++tries) {
        const RecomputedOperators recomputed = search.toSave(saving);
        if (recomputed == search.lowest()) {
            break;
        }
        PlanPtr plan = placeSchedule(scheduleWith(recomputed), stop);
        if (plan->requiredBytes <= available) {
            return plan;
        }
        saving += plan->requiredBytes - available;
        saving += saving / savingPerMargin;
    }
    return placeSchedule(scheduleWith(search.lowest()), stop);
}

PlanPtr planRecomputing(const Model& model, const PlanOptions& options, const TrainingScheduler& scheduleWith,
                        const std::stop_token& stop) {
    const std::optional<Bytes> budget =
        options.training.recomputeFor ? options.training.recomputeFor : largestBlock(options.budget);
    const Bytes available = budget.value_or(0_B);
    const Bytes plainBound = leastRequiredBytes(scheduleWith({}));
    PlanPtr plain = plainBound <= available ? placeSchedule(scheduleWith({}), stop) : nullptr;
    if (plain && plain->requiredBytes <= available) {
        return plain;
    }

    RecomputeSearch search(model, options, stop);
    const Bytes saving = (plain ? plain->requiredBytes : plainBound) - available;
    PlanPtr best = planToSave(search, saving, available, scheduleWith, stop);
    if (budget && best->requiredBytes > available) {
        const RecomputedOperators once = search.lowest();
        search.allowRepeats();
        const PlanPtr often =
            search.lowest() == once ? best : planToSave(search, saving, available, scheduleWith, stop);
        best = often->requiredBytes < best->requiredBytes ? often : best;
    }
    if (best->requiredBytes < plainBound) {
        return best;
    }
    plain = plain ? plain : placeSchedule(scheduleWith({}), stop);
    return best->requiredBytes < plain->requiredBytes ? best : plain;
}

}  // namespace

PlanPtr planIdeal(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop) {
    if (options.training.mode == Mode::Inference) {
        // The choices are judged with the runtime's own planner, so that the schedule is the same under all.
        PlanOptions own = options;
        own.runtime.planner = traitsOf(options).ownPlanner;
        PlanPtr best = planIdealInference(model, own, stop);
        return own == options ? best : withPlanner(*best, plannerOf(options), stop);
    }
    const TrainingScheduler scheduleWith = rulesOf(options).trainingScheduler(model, options, stop);
    return options.training.recompute ? planRecomputing(*model, options, scheduleWith, stop)
                                      : placeSchedule(scheduleWith({}), stop);
}

}  // namespace arenascope
