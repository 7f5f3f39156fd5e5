#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {

RuntimeRules idealRules() {
    return {.schedule = [](const ModelPtr& model, const PlanOptions& options) {
        return scheduleIdeal(model, options);
    }};
}

}  // namespace arenascope
