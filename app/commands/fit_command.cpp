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
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/remedies/training_config_plan.h"

namespace arenascope {
namespace {

/// The verdict, and what the user must know to trust it.
Page verdictPage(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    PageSection notes = assumptionsSection(plan);
    for (const Finding& finding : plan.findings) {
        if (finding.level == Level::Error || finding.kind == FindingKind::Overlap ||
            finding.kind == FindingKind::Resized || finding.kind == FindingKind::WhatIf) {
            notes.lines.push_back(fmt::format("{}: {}", nameOf(finding.level), finding.message));
        }
    }
    if (const RuntimeTraits& runtime = traitsOf(options); runtime.ships && !isStock(options)) {
        notes.lines.push_back(fmt::format(
            "The stock runtime does not plan like this{}.",
            runtime.readsOfflinePlan ? ", until `arenascope optimize` writes the plan into the model" : ""));
    }
    notes.heading = "Notes";
    return {plan.schedule.model->name, setupText(options), {verdictSection(options, plan.verdict), notes}};
}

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
        if (files_.size() > 1) {
            return fitTogether();
        }
        const ModelPtr model = loadModel(input_);
        if (!config_.empty()) {
            requireTrainingConfig(*model, options_);
        }
        const Remedies remedies =
            withProgress("Trying ways to fit", [&] { return findRemedies(model, options_); });
        fmt::print("{}", pageAsText(verdictPage(*remedies.plan)));
        printRemedies(remedies);
        if (!config_.empty()) {
            writeConfig(model, remedies);
        }
        return fitsBudget(*remedies.plan) ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    [[nodiscard]] ExitStatus fitTogether() const {
        require(config_.empty(), "a config file for training is written for one model");
        const FirmwareFit fit =
            withProgress("Trying ways to fit", [&] { return fitFirmware(loadModels(files_), options_); });
        fmt::print("{}", pageAsText(firmwareFitPage(fit, files_)));
        return failureOf(fit.given, false).empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

    void printRemedy(std::size_t number, const Remedy& remedy) const {
        fmt::print("{:>3}. {}: {}{}\n     {}; {}\n     {}\n", number, remedy.title,
                   exactSize(remedy.requiredBytes),
                   remedy.undecided   ? ", undecided"
                   : remedy.estimated ? ", estimate"
                                      : "",
                   remedy.cost, remedy.stockRuntime ? "works on the stock runtime" : "not on a stock runtime",
                   commandOf(remedy, input_));
    }

    void printRemedies(const Remedies& remedies) const {
        for (std::size_t rank = 0; rank < remedies.ranked.size(); ++rank) {
            const Remedy& remedy = remedies.ranked[rank];
            if (rank == 0 || remedy.fits != remedies.ranked[rank - 1].fits) {
                fmt::print("\n{}\n", remedy.fits        ? "Ways to fit, the least costly first"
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
