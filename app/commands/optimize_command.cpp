#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "core/model_file/model_reader.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/reports/c_array.h"
#include "core/reports/c_self_test.h"
#include "core/reports/c_text.h"
#include "core/reports/plan_sections.h"
#include "core/reports/rewrite_report.h"
#include "core/reports/saved_model.h"

namespace arenascope {
namespace {

class OptimizeCommand : public Command {
public:
    explicit OptimizeCommand(Flags& flags) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.output("-o,--output", output_, "The model to write; .cc, .c or .h for a C array",
                     Flags::Required);
        flags.output("--self-test", selfTestFile_, "A C file that checks the model's outputs on the device");
        flags.toggle("--simplify", passes_.simplify,
                     "Fold constants, cancel TRANSPOSEs, inline composites, replace upsampling by TILE");
        flags.toggle("--strip", passes_.strip,
                     "Drop what TFLite Micro never reads, and store equal constants once");
        flags.toggle("--tile", passes_.tile, "Compute the largest tensors in strips, for a smaller arena");
        flags.toggle("--no-loops", noLoops_, "With --tile, use no WHILE loop");
        flags.value(
            "--max-extra-work", "N%",
            [this](const std::string& text) { mostExtraWork_ = parseExtraWork(text); },
            "With --tile, the multiply-adds that may be added (default 25%)");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const ModelPtr model = loadModel(input_);
        requireModelName(*model, output_);
        require(selfTestFile_.empty() || isCSource(selfTestFile_), "{}: name the self-test .c, .cc or .h",
                selfTestFile_.string());
        require(passes_.tile || !noLoops_, "--no-loops goes with --tile");
        require(passes_.tile || !mostExtraWork_, "--max-extra-work goes with --tile");
        passes_.loops = !noLoops_;
        passes_.mostExtraWork = mostExtraWork_.value_or(passes_.mostExtraWork);

        const Rewrites rewrites = verifiedRewrites(model);
        const Rewrite& best = rewrites.best();
        // A test of the original would not suit a model with other inputs.
        const ModelPtr& tested =
            std::exchange(options_.whatIf.int8InputsAndOutputs, false) ? best.model : model;
        const auto selfTest =
            selfTestFile_.empty() ? std::nullopt : std::optional(selfTestOf(tested, options_));
        writeFile(output_, modelFileFor(output_, best.model));
        fmt::print("{}", rewriteSummary(rewrites, options_, passes_, output_));
        if (selfTest) {
            writeFile(selfTestFile_, cSelfTestSource(*selfTest, selfTestFile_));
            fmt::print("{}", selfTestSummary(*selfTest, selfTestFile_));
        }
        if (best.plan->verdict) {
            fmt::print(
                "{}",
                pageAsText({.sections = {verdictSection(best.plan->schedule.options, best.plan->verdict)}}));
        }
        return failureOf(best.plan->verdict).empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    [[nodiscard]] Rewrites verifiedRewrites(const ModelPtr& model) const {
        Progress progress("Optimizing");
        Rewrites rewrites =
            findRewrites(model, options_, passes_, [&](double done) { progress.updateShare(done); });
        progress.update("running both models");
        rewrites.best().verification.get();
        return rewrites;
    }

    Path input_;
    Path output_;
    Path selfTestFile_;
    PlanOptions options_;
    Passes passes_;
    bool noLoops_ = false;
    std::optional<double> mostExtraWork_;
};

const CommandEntry optimizeEntry("optimize",
                                 "Write the same model so that it needs less memory on its runtime",
                                 makeCommand<OptimizeCommand>);

}  // namespace
}  // namespace arenascope
