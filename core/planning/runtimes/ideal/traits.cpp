#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/ideal.h"

namespace arenascope {

RuntimeTraits idealTraits() {
    return {.runtime = Runtime::Ideal,
            .schedule = [](const ModelPtr& model,
                           const PlanOptions& options) { return scheduleIdeal(model, options); },
            .ships = false,
            .searchesSchedule = true,
            .formats = {ModelFormat::Circle, ModelFormat::Tflite},
            .options = {"keep-input", "recompute", "micro-batch"},
            .resizes = true,
            .placesBuffersInBanks = true,
            .trains = true,
            .trainsParts = true};
}

}  // namespace arenascope
