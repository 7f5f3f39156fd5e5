#include "core/planning/search/plan_model.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {
namespace {

PlanPtr largestThatFits(const RemedyList& list, const PlanOptions& given,
                        std::optional<std::int32_t> WhatIfOptions::*count, std::int32_t step,
                        std::int32_t limit) {
    return lastMultipleThatFits(step, limit, [&](std::int32_t value) {
        PlanOptions options = given;
        (options.whatIf.*count).emplace(value);
        return list.plan(options);
    });
}

void proposeSmallerNetworks(RemedyList& list, const PlanOptions& options, std::string_view conversion) {
    constexpr std::int32_t percentStep = 5;
    constexpr std::int32_t mostResolutions = 64;
    constexpr const char* cost = "needs retraining, and may lose accuracy";
    const auto own = resolutionOf(list.model()->graphs[entryGraph(*list.model(), options.shapes.signature)]);
    const std::int32_t pixels = options.whatIf.resolution.value_or(own.value_or(0));
    const std::int32_t pixelStep = (pixels > 64 ? 8 : 4) * (1 + pixels / (8 * mostResolutions));
    const PlanPtr coarser = largestThatFits(list, options, &WhatIfOptions::resolution, pixelStep, pixels);
    if (coarser) {
        const std::int32_t found = *coarser->schedule.options.whatIf.resolution;
        list.offer({fmt::format("Lower the resolution from {} to {} pixels{}", pixels, found, conversion),
                    cost, Sacrifice::Retraining},
                   coarser);
    }
    const PlanPtr narrower = largestThatFits(list, options, &WhatIfOptions::widthPercent, percentStep,
                                             options.whatIf.widthPercent.value_or(100));
    if (narrower) {
        list.offer({fmt::format("Narrow the layers to {} % of their channels{}",
                                *narrower->schedule.options.whatIf.widthPercent, conversion),
                    cost, Sacrifice::Retraining, 1},
                   narrower);
    }
}

}  // namespace

void proposeNetworkChanges(RemedyList& list) {
    PlanOptions options = list.options();
    options.whatIf.int8 = true;
    const PlanPtr integers = list.plan(options);
    list.offer({"Quantise to int8", "needs converting again with sample data, and may lose accuracy",
                Sacrifice::Conversion, 1},
               integers);

    if (!options.budget.limitsRam()) {
        return;
    }
    proposeSmallerNetworks(list, list.options(), "");
    if (integers && !integers->hasErrors() && !fitsBudget(*integers) && !list.options().whatIf.int8) {
        proposeSmallerNetworks(list, options, ", and quantise to int8");
    }
}

}  // namespace arenascope
