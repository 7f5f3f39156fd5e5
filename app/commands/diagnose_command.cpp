#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/base/error.h"
#include "core/model_file/model_reader.h"
#include "core/reports/diagnosis_report.h"

namespace arenascope {
namespace {

class DiagnoseCommand : public Command {
public:
    explicit DiagnoseCommand(Flags& flags) {
        flags.input("MODEL", model_, "The model that the firmware runs", Flags::Required);
        flags.input("--log", log_, "What the device printed", Flags::Required);
        flags.outputs("-o,--output", outputs_, "Write the diagnosis as .json, .md or .txt; may be repeated");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        for (const Path& output : outputs_) {
            const std::string extension = extensionOf(output);
            require(extension == ".json" || extension == ".md" || extension == ".txt",
                    "{}: a diagnosis is written as .json, .md or .txt", output.string());
        }
        const ModelPtr model = loadModel(model_);
        const SharedData log = mapFile(log_);
        const Diagnosis diagnosis = diagnose(model, options_, asText(log.bytes));
        const Page page = diagnosisPage(diagnosis);
        const std::string text = pageAsText(page);
        for (const Path& output : outputs_) {
            const std::string extension = extensionOf(output);
            writeFile(output, extension == ".json" ? diagnosisJson(diagnosis)
                              : extension == ".md" ? pageAsMarkdown(page)
                                                   : text);
        }
        fmt::print("{}", text);
        return ExitStatus::Done;
    }

private:
    Path model_;
    Path log_;
    std::vector<Path> outputs_;
    PlanOptions options_;
};

const CommandEntry diagnoseEntry("diagnose", "Tell from a device's log what went wrong, and what to change",
                                 makeCommand<DiagnoseCommand>);

}  // namespace
}  // namespace arenascope
