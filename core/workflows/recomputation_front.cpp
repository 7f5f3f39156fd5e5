#include "core/workflows/recomputation_front.h"

#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {

std::vector<PlanPtr> recomputationFront(const ModelPtr& model, PlanOptions options,
                                        const std::stop_token& stop) {
    options.training.recompute = false;
    options.training.recomputeFor.reset();
    const PlanPtr plain = planWithoutAdvice(model, options, stop);
    options.training.recompute = true;
    const auto planFor = [&](Bytes size) {
        options.training.recomputeFor = size;
        return planWithoutAdvice(model, options, stop);
    };
    std::vector<PlanPtr> plans{plain, planFor(1_B)};
    const Bytes least = plans.back()->requiredBytes;
    // The last bytes cost the most work, so the sizes lie closer there.
    constexpr std::int64_t steps = 8;
    for (std::int64_t step = 0; step < steps && least < plain->requiredBytes && !stop.stop_requested();
         ++step) {
        plans.push_back(
            planFor(least + (plain->requiredBytes - least) * (step * step + step) / (steps * steps + steps)));
    }
    std::ranges::reverse(plans);  // Of equal plans, one that was asked for a size that it reaches.
    std::ranges::stable_sort(plans, {}, [](const PlanPtr& plan) {
        return std::pair(recomputationIn(plan->schedule).extraWork, plan->requiredBytes);
    });
    std::vector<PlanPtr> front{plain};
    for (const PlanPtr& plan : plans) {
        if (plan->requiredBytes < front.back()->requiredBytes && !plan->hasErrors()) {
            front.push_back(plan);
        }
    }
    return front;
}

}  // namespace arenascope
