#include "core/ir/ruled_out.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/remedies/remedy_list.h"
#include "core/workflows/tile.h"

namespace arenascope {
namespace {

std::string costOfTiling(const TilingPoint& point, const PlanOptions& options) {
    const std::string registers = point.addedOperators.empty()
                                      ? ""
                                      : fmt::format("; register {}", fmt::join(point.addedOperators, ", "));
    return fmt::format("{}, {:.1f} % more multiply-adds{}",
                       options.runtime.overlap ? costOfOverlaps(options) : "same result",
                       100 * point.extraWork, registers);
}

}  // namespace

void proposeTiling(RemedyList& list) {
    PlanOptions options = list.options();
    if (!traitsOf(runtimeFor(*list.model(), options)).readsOfflinePlan) {
        return;
    }
    options.runtime.planner.reset();
    for (const bool overlap : {false, true}) {
        if (list.stop().stop_requested()) {
            return;
        }
        options.runtime.overlap = overlap;
        TilingFront front;
        try {
            front = searchTilingFront(list.model(), options, {}, {}, list.stop());
        } catch (const RuledOut&) {
            return;  // What `optimize --tile` refuses is no remedy.
        }
        if (!front.refusal.empty()) {
            return;
        }
        const TilingPoint& point = front.points[front.chosen];
        const PlanPtr& plan = point.optimization.after;
        const Proposal proposal{overlap ? "Tile the model, with overlaps" : "Tile the model",
                                costOfTiling(point, options), Sacrifice::Work,
                                overlap ? 1.0 : point.extraWork};
        if (Remedy* remedy = point.isTiled ? list.offer(proposal, plan) : nullptr) {
            remedy->rewritten = point.optimization.model;
            remedy->agreement = point.optimization.agreement;
            remedy->flags = "--tile " + flagsOf(options);
        }
        // A second search takes as long again, so it runs only if a budget calls for it.
        if (!options.budget.limitsRam() || fitsBudget(*plan)) {
            return;
        }
    }
}

}  // namespace arenascope
