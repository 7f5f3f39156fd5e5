#include "core/reports/saved_model.h"

#include "core/model_file/offline_plan.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/c_array.h"
#include "core/reports/c_text.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

/// The offline plan goes with the file, under whichever runtime it was last worked on. The reference kernels
/// allow every overlap that others do, so their plan shows them all.
std::vector<OverlapHazard> hazardsInFile(const ModelPtr& model) {
    const PlanPtr plan =
        model->metadata.contains(offlinePlanName)
            ? tryPlan(model, {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::Host}})
            : nullptr;
    return plan ? overlapHazards(*plan) : std::vector<OverlapHazard>();
}

}  // namespace

void requireModelName(const Model& model, const Path& file) {
    require(!model.package, "{}: a package of several models cannot be saved as one file", model.name);
    const std::string_view own = model.format == ModelFormat::Circle ? ".circle" : ".tflite";
    std::error_code unreachable;
    require(isCSource(file) || extensionOf(file) == own || std::filesystem::is_other(file, unreachable),
            "{}: saving keeps the model's format; name the file {}, or .cc, .c or .h for a C array",
            file.string(), own);
}

std::string modelFileFor(const Path& file, const ModelPtr& model) {
    requireModelName(*model, file);
    return isCSource(file) ? cArraySource(model->file.bytes, file, hazardsInFile(model))
                           : std::string(asText(model->file.bytes));
}

std::string trainedModelFor(const Path& file, Execution& execution) {
    requireSoundWeights(execution.plan());
    return modelFileFor(file, trainedModel(execution));
}

}  // namespace arenascope
