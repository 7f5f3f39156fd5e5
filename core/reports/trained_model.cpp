#include "core/reports/trained_model.h"

#include "core/execution/trainer.h"
#include "core/reports/c_array.h"
#include "core/reports/c_text.h"

namespace arenascope {

void requireTrainedModelName(const Model& model, const Path& file) {
    const std::string_view own = model.format == ModelFormat::Circle ? ".circle" : ".tflite";
    std::error_code unreachable;
    require(isCSource(file) || extensionOf(file) == own || std::filesystem::is_other(file, unreachable),
            "{}: training keeps the model's format; name the file {}, or .cc, .c or .h for a C array",
            file.string(), own);
}

std::string trainedModelFor(const Path& file, Execution& execution) {
    const Model& model = *execution.plan().schedule.model;
    requireTrainedModelName(model, file);
    const std::string bytes = trainedModelFile(model, execution);
    return isCSource(file) ? cArraySource(asData(bytes), file) : bytes;
}

}  // namespace arenascope
