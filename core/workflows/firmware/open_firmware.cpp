#include "core/workflows/firmware/open_firmware.h"

#include "core/base/sentence.h"
#include "core/formats/firmware_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

Firmware loadFirmware(const Path& file, const PlanOptions& given) {
    const SharedData text = loadFile(file, FileAccess::Map);
    Firmware firmware = within(file.string(), [&] { return parseFirmware(asText(text.bytes)); });
    const PlanOptions options = overlaidOnOwn(file, firmware.options, given);
    require(options.runtime.planner == firmware.options.runtime.planner,
            "{}: a saved firmware keeps its offsets; give {} with the models themselves", file.string(),
            mention("planner"));
    if (options == firmware.options) {
        return firmware;
    }
    // Each plan notes it if the new board is another device than its own.
    for (PlanPtr& plan : firmware.plans) {
        plan = judgedAgain(*plan, {.device = options.device});
    }
    firmware.options.budget = options.budget;
    firmware.options.device.board = options.device.board;
    return judgedFirmware(std::move(firmware));
}

}  // namespace

bool isSavedFirmware(const Path& file) {
    if (sourceKindOf(file) != SourceKind::SavedPlan) {
        return false;
    }
    const SharedData text = loadFile(file, FileAccess::Map);
    return within(file.string(), [&] { return isFirmwareJson(asText(text.bytes)); });
}

std::vector<ModelPtr> loadModels(const std::vector<Path>& files, FileAccess access) {
    require(files.size() <= mostFirmwareModels, "a firmware has at most {} models", mostFirmwareModels);
    std::vector<ModelPtr> models;
    for (const Path& file : files) {
        require(files.size() == 1 || sourceKindOf(file) == SourceKind::Model,
                "{}: a firmware is made of models, not of saved plans or lists of buffers", file.string());
        models.push_back(loadModel(file, access));
    }
    return models;
}

Firmware planFirmware(const std::vector<ModelPtr>& models, const PlanOptions& options,
                      const std::stop_token& stop) {
    for (const Option& option : optionTable()) {
        require(models.size() == 1 || !option.ofOneModel || !option.isSet(options),
                "{} describes one model, so it cannot apply to several", option.mention());
    }
    PlanOptions ofEach = options;
    ofEach.budget = models.size() == 1 ? options.budget : BudgetOptions();
    std::vector<PlanPtr> plans;
    plans.reserve(models.size());
    for (const ModelPtr& model : models) {
        plans.push_back(planModel(model, ofEach, stop));
    }
    return makeFirmware(std::move(plans), options.budget);
}

OpenedFirmware openFirmware(const std::vector<Path>& files, const PlanOptions& options,
                            const std::stop_token& stop) {
    if (files.size() == 1 && isSavedFirmware(files.front())) {
        return {loadFirmware(files.front(), options)};
    }
    if (files.size() == 1 && sourceKindOf(files.front()) != SourceKind::Model) {
        return {firmwareOf(openPlan(files.front(), options, stop).plan)};
    }
    const std::vector<ModelPtr> models = loadModels(files, FileAccess::Map);
    return {planFirmware(models, options, stop), models};
}

std::string failureOf(const Firmware& firmware, bool strict) {
    if (firmware.verdict && firmware.verdict->fit != Fit::Fits) {
        return firmware.verdict->summary;
    }
    if (strict && firmware.hasErrors) {
        return fmt::format("the {} has an error finding", firmware.sole() ? "plan" : "firmware");
    }
    return strict && firmware.hasUnknownSizes ? "some sizes are not known before the run" : "";
}

}  // namespace arenascope
