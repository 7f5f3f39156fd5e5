#include "core/workflows/strip.h"

#include "core/ir/compression.h"
#include "core/model_file/file_stripper.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {

Optimization stripped(Optimization result, const std::stop_token& stop) {
    const ModelPtr full = result.model;
    const PlanOptions& options = result.after->schedule.options;
    require(traitsOf(options).readsOfflinePlan,
            "--strip knows only what TFLite Micro reads, and this model is planned for {}",
            nameOf(traitsOf(options).runtime));
    const std::string bytes = within(full->name + " cannot be stripped", [&] {
        return strippedFile(*full, {std::string(offlinePlanName), std::string(compressionMetadataName)});
    });
    if (bytes.size() >= full->file.bytes.size()) {
        return result;
    }
    const ModelPtr model = parseModel(copyToSharedData(asData(bytes)),
                                      result.changesModel() ? full->name : nameOfRewrite(full->name));
    const PlanPtr plan = planModel(model, options, stop);
    if (plan->requiredBytes != result.after->requiredBytes || plan->offsets != result.after->offsets) {
        throw RunError(
            fmt::format("{}: the stripped model gets another plan, so nothing was written", full->name));
    }
    const Verification verification = verifyRewrite(full, plan);
    if (!result.changesModel()) {
        result.verification = verification;
    }
    result.model = model;
    result.after = plan;
    return result;
}

}  // namespace arenascope
