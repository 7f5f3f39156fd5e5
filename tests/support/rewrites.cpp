#include "tests/support/rewrites.h"

#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/offline_placement.h"

namespace arenascope::testing {

Rewrite optimized(const ModelPtr& model, const PlanOptions& options, const Passes& passes) {
    Rewrite best = findRewrites(model, options, passes).best();
    best.verification.get();
    return best;
}

ModelPtr withOfflinePlan(const ModelPtr& model, const PlanOptions& options, bool overlap) {
    ModelEdit edit(model);
    addOfflinePlan(edit, plainSchedule(*model, options), {.overlap = overlap}, {});
    return edit.apply();
}

std::int64_t countOf(const Model& model, OpCode code) {
    return std::ranges::count(model.graphs[mainGraph].operators, code, &Operator::code);
}

}  // namespace arenascope::testing
