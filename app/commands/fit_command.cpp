#include <algorithm>

#include "app/commands/board_flags.h"
#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/formats/training_config.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/search/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/runtime_table.h"
#include "core/planning/search/trainable_search.h"
#include "core/planning/verdict.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {
namespace {

void printVerdict(const Model& model, const Plan& plan, const Verdict& verdict) {
    const PlanOptions& options = plan.schedule.options;
    fmt::print("{}, {} on {}: {}\n", printable(model.name), nameOf(options.training.mode),
               nameOf(runtimeFor(model, options)), verdict.summary);
    fmt::print("RAM: requires {} of {}{}\n", exactSize(plan.requiredBytes), exactSize(verdict.available),
               options.budget.reserve > 0_B
                   ? fmt::format(", after a reserve of {}", roundedSize(options.budget.reserve))
                   : "");
    for (const Finding& finding : plan.findings) {
        if (finding.level == Level::Error || finding.kind == FindingKind::Overlap ||
            finding.kind == FindingKind::Resized) {
            fmt::print("{}: {}\n", nameOf(finding.level), printable(finding.message));
        }
    }
    const RuntimeEntry& runtime = runtimeEntry(runtimeFor(model, options));
    if (!isStock(options) && !runtime.stockPlanners.empty()) {
        fmt::print(
            "The stock runtime does not plan like this{}.\n",
            runtime.readsOfflinePlan ? ", until `arenascope optimize` writes the plan into the model" : "");
    }
    for (const std::string& assumption : plan.schedule.assumptions) {
        fmt::print("{}\n", assumption);
    }
}

class FitCommand : public Command {
public:
    explicit FitCommand(Flags& flags) : boardFlags_(flags) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.output("-o,--output", config_, "Write onert-micro's config file for the operators to train");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const std::optional<Board> board = boardFlags_.applyTo(options_);
        require(options_.budget.ram.has_value(), "fit needs --budget SIZE or --board NAME");
        const ModelPtr model = loadModel(input_);
        if (!config_.empty()) {
            require(options_.training.mode == Mode::Training && options_.runtime.name == Runtime::OnertMicro,
                    "-o writes onert-micro's training config; add --mode training --runtime onert-micro");
        }
        const Remedies remedies = findRemedies(model, options_);
        printVerdict(*model, *remedies.plan, verdictOf(*remedies.plan).value_or(Verdict{}));
        const bool flashHolds = reportFlash(board, Bytes(model->file.bytes.size()));
        if (board && options_.budget.reserve == 0_B) {
            fmt::print("All the RAM of {} is counted; --reserve takes off what the firmware needs.\n",
                       board->name);
        }
        printRemedies(*model, remedies);
        if (!config_.empty()) {
            writeConfig(model, remedies);
        }
        return flashHolds && fitsBudget(*remedies.plan) ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    void printRemedies(const Model& model, const Remedies& remedies) const {
        const std::string file = shellWord(input_.string());
        const std::string_view smaller =
            model.format == ModelFormat::Circle ? "smaller.circle" : "smaller.tflite";
        for (std::size_t rank = 0; rank < remedies.ranked.size(); ++rank) {
            const Remedy& remedy = remedies.ranked[rank];
            if (rank == 0 || remedy.fits != remedies.ranked[rank - 1].fits) {
                fmt::print("\n{}\n",
                           remedy.fits ? "Ways to fit, the least costly first" : "Smaller, but not enough");
            }
            fmt::print("{:>3}. {}: {}{}\n     {}; {}\n", rank + 1, remedy.title,
                       exactSize(remedy.requiredBytes), remedy.estimated ? ", estimate" : "", remedy.cost,
                       remedy.stockRuntime ? "works on the stock runtime" : "not on a stock runtime");
            if (remedy.rewritten) {
                fmt::print("     arenascope optimize {} {} -o {}\n", file, remedy.flags, smaller);
            } else {
                fmt::print("     arenascope plan {} {}\n", file, remedy.flags);
            }
        }
        if (remedies.floor) {
            fmt::print("\n{} {}\n",
                       remedies.floor->plan->hasUnknownSizes ? "Nothing is sure to fit." : "Nothing fits.",
                       printable(remedies.floor->explanation));
        }
    }

    void writeConfig(const ModelPtr& model, const Remedies& remedies) const {
        const auto best = std::ranges::find_if(
            remedies.ranked, [](const Remedy& remedy) { return remedy.fits && remedy.choosesOperators; });
        PlanOptions options = best != remedies.ranked.end() ? best->options : remedies.plan->schedule.options;
        options.training.trainableOps = weightedOperators(*model, options);
        // The runtime keeps other tensors for a config than for a number of layers, so the config is planned
        // itself.
        PlanPtr plan = options.training.trainableOps.empty() ? nullptr : tryPlan(model, options);
        if (!plan || !fitsBudget(*plan)) {
            plan = planMostWeights(model, remedies.plan->schedule.options, 0);
        }
        if (!plan) {
            throw RunError(fmt::format("{} was not written: no set of operators trains within the budget",
                                       config_.string()));
        }
        writeFile(config_, trainingConfigBytes(plan->schedule.options.training.trainableOps));
        fmt::print("\nWrote {}, which requires {} with {}\n", config_.string(),
                   exactSize(plan->requiredBytes), flagsOf(plan->schedule.options));
    }

    BoardFlags boardFlags_;
    Path input_;
    Path config_;
    PlanOptions options_;
};

const CommandEntry fitEntry("fit", "Tell whether a model fits a budget or a board, and how it could",
                            makeCommand<FitCommand>);

}  // namespace
}  // namespace arenascope
