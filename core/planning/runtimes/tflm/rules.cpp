
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/findings.h"
#include "core/planning/runtimes/tflm/log_comparison.h"
#include "core/planning/runtimes/tflm/sharing.h"

namespace arenascope {

RuntimeRules tflmRules() {
    return {.schedule = scheduleTflm,
            .refusalOfFile = tflm::refusalOfShapes,
            .shareArena = tflm::shareArena,
            .compareLog = tflm::compareLog};
}

}  // namespace arenascope
