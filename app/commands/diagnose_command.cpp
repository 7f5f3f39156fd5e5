#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/base/error.h"
#include "core/formats/origin.h"
#include "core/planning/options/option_flags.h"
#include "core/reports/diagnosis_report.h"
#include "core/reports/html_page.h"
#include "core/reports/provenance.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {
namespace {

class DiagnoseCommand : public Command {
public:
    explicit DiagnoseCommand(Flags& flags) {
        flags.input("MODEL", model_, "The model that the firmware runs", Flags::Required);
        flags.inputs("MORE", files_, "Further models in the same arena, in the order of allocation");
        flags.input("--log", log_, "What the device or onert printed, or onert's trace", Flags::Required);
        flags.outputs("-o,--output", outputs_,
                      "Write the diagnosis as .json, .html, .md or .txt; may be repeated");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        for (const Path& output : outputs_) {
            require(extensionOf(output) == ".json" || isPageFile(output),
                    "{}: a diagnosis is written as .json, .html, .md or .txt", output.string());
        }
        files_.insert(files_.begin(), model_);
        const std::vector<ModelPtr> models = loadModels(files_);
        const SharedData log = loadFile(log_, FileAccess::Map);
        const Diagnosis diagnosis = diagnose(models, options_, asText(log.bytes));
        Page page = diagnosisPage(diagnosis);
        const std::string text = pageAsText(page);
        std::vector<Origin> origins(files_.size());
        std::ranges::transform(files_, origins.begin(), originOfFile);
        page.sections.push_back(
            provenanceSection("diagnose --log " + shellPath(log_.filename()), origins, options_));
        for (const Path& output : outputs_) {
            writeFile(output, isPageFile(output) ? pageFile(page, output) : diagnosisJson(diagnosis));
        }
        fmt::print("{}", text);
        return ExitStatus::Done;
    }

private:
    Path model_;
    std::vector<Path> files_;
    Path log_;
    std::vector<Path> outputs_;
    PlanOptions options_;
};

const CommandEntry diagnoseEntry("diagnose", "Tell from a device's log what went wrong, and what to change",
                                 makeCommand<DiagnoseCommand>);

}  // namespace
}  // namespace arenascope
