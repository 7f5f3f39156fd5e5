#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "core/formats/training_config.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/plan_sections.h"
#include "core/reports/remedies_section.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/remedies/training_config_plan.h"

namespace arenascope {
namespace {

class FitCommand : public Command {
public:
    explicit FitCommand(Flags& flags) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.inputs("MORE", files_, "Further models of the same firmware, in the order of allocation");
        flags.output("-o,--output", config_, "Write onert-micro's config file for the operators to train");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        require(options_.budget.limitsRam(), "fit needs --budget SIZE, --bank NAME=SIZE or --board NAME");
        files_.insert(files_.begin(), input_);
        const std::vector<ModelPtr> models = loadModels(files_);
        if (!config_.empty()) {
            require(models.size() == 1, "a config file for training is written for one model");
            requireTrainingConfig(*models.front(), options_);
        }
        const Remedies remedies =
            withProgress("Trying ways to fit", [&] { return findRemedies(models, options_); });
        fmt::print("{}", pageAsText(verdictPage(*remedies.given)));
        printRemedies(remedies);
        if (remedies.longest) {
            fmt::print("\n{}\n", remedies.longest->text);
        }
        if (!config_.empty()) {
            writeConfig(models.front(), remedies);
        }
        return remedies.given->fits() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    void printRemedy(std::size_t number, const Remedy& remedy) const {
        fmt::print("{:>3}. {}: {}{}\n     {}; {}\n     {}\n", number, remedy.title,
                   exactSize(remedy.requiredBytes),
                   remedy.undecided                       ? ", undecided"
                   : remedy.certainty != Certainty::Exact ? ", estimate"
                                                          : "",
                   remedy.cost,
                   traitsOf(remedy.options).generatesCode ? "needs no runtime"
                   : remedy.stockRuntime                  ? "works on the stock runtime"
                                                          : "not on a stock runtime",
                   fmt::join(commandsOf(remedy, files_), "\n     "));
    }

    void printRemedies(const Remedies& remedies) const {
        for (std::size_t rank = 0; rank < remedies.ranked.size(); ++rank) {
            const Remedy& remedy = remedies.ranked[rank];
            if (rank == 0 || remedy.fits != remedies.ranked[rank - 1].fits) {
                fmt::print("\n{}\n",
                           remedy.fits ? fmt::format("{}, the least costly first", remediesHeading(remedies))
                           : remedy.undecided ? "Smaller, but not sure to fit"
                                              : "Smaller, but no fit");
            }
            printRemedy(rank + 1, remedy);
        }
        if (remedies.floor) {
            fmt::print("\n{} {}\n", remedies.conclusion(), printable(remedies.floor->explanation));
        }
        if (!remedies.inTheory.empty()) {
            fmt::print("\nIn theory only, since no runtime ships with these rules\n");
        }
        for (std::size_t rank = 0; rank < remedies.inTheory.size(); ++rank) {
            printRemedy(rank + 1, remedies.inTheory[rank]);
        }
    }

    void writeConfig(const ModelPtr& model, const Remedies& remedies) const {
        const PlanPtr plan = planForTrainingConfig(model, remedies);
        if (!plan) {
            throw RunError(fmt::format("{} was not written: no set of operators trains within the budget",
                                       config_.string()));
        }
        writeFile(config_, trainingConfigBytes(plan->schedule.options.training.trainableOps));
        fmt::print("\nWrote {}, which requires {} with {}\n", config_.string(),
                   exactSize(plan->requiredBytes), flagsOf(plan->schedule.options));
    }

    Path input_;
    std::vector<Path> files_;
    Path config_;
    PlanOptions options_;
};

const CommandEntry fitEntry("fit", "Tell whether a model fits a budget or a board, and how it could",
                            makeCommand<FitCommand>);

}  // namespace
}  // namespace arenascope
