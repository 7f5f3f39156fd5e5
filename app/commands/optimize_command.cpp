#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "app/commands/tiling_output.h"
#include "core/model_file/model_reader.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/reports/c_array.h"
#include "core/reports/c_self_test.h"
#include "core/reports/c_text.h"
#include "core/reports/plan_sections.h"
#include "core/rewrite/strip/strip.h"
#include "core/workflows/open_plan.h"
#include "core/workflows/optimize.h"

namespace arenascope {
namespace {

void printChange(std::string_view label, std::int64_t before, std::int64_t after, bool estimated = false) {
    const double change =
        static_cast<double>(after - before) / static_cast<double>(std::max<std::int64_t>(before, 1));
    fmt::print(
        "  {:<14}{:>13} {:>13}{}{}\n", label, groupedDigits(before), groupedDigits(after),
        before == 0 ? "" : fmt::format("   {}{}", change < 0 ? "-" : "+", fractionText(std::abs(change))),
        estimated ? " (estimate)" : "");
}

void printSizeChange(std::string_view label, Bytes before, Bytes after, bool estimated) {
    printChange(label, before.value, after.value, estimated);
}

void printChanges(const Model& original, const Optimization& result, const PlanOptions& options,
                  const std::optional<TilingFront>& front) {
    const Plan& after = *result.after;
    fmt::print("  {:<14}{:>13} {:>13}\n", "", "before", "after");
    printSizeChange(traitsOf(after.schedule.options).hasOneBlock ? "head" : "arena",
                    result.before->totalBytes, after.totalBytes, false);
    printSizeChange("required", result.before->requiredBytes, after.requiredBytes, after.estimated);
    printSizeChange("file", Bytes(original.file.bytes.size()), Bytes(result.model->file.bytes.size()), false);
    if (front && front->points[front->chosen].isTiled) {
        const ModelFigures& tiled = front->points[front->chosen].figures;
        printChange("bytes copied", front->before.copied.value, tiled.copied.value);
        printChange("operators", front->before.operators, tiled.operators);
        printChange("multiply-adds", front->before.multiplyAdds, tiled.multiplyAdds);
    }
    fmt::print("\n");
    if (result.movedOperators > 0) {
        fmt::print("Moved {}.\n", counted(result.movedOperators, "operator"));
    }
    if (after.schedule.options.runtime.scratch != options.runtime.scratch) {
        fmt::print("The indexes in --scratch have changed; plan the new model with {}\n",
                   flagsOf(after.schedule.options));
    }
    if (result.addsOfflinePlan) {
        fmt::print(
            "Added an offline plan, which {}.\n",
            result.keepsInputs ? "keeps the inputs" : "overwrites the inputs; --keep-input keeps them");
    }
    if (result.dropsOfflinePlan) {
        fmt::print("Dropped its offline plan for TFLite Micro, which holds only for the old order.\n");
    }
    if (result.before->hasErrors() && !after.hasErrors()) {
        fmt::print("The original's plan had an error, which is gone: {}\n",
                   printable(result.before->findings.front().message));
    }
    if (!options.device.cpu && !overlapHazards(*result.before).empty()) {
        fmt::print("The original's overlaps are not safe on every device, so they are gone.\n");
    }
    if (std::ranges::any_of(after.overlaps, &BufferId::valid)) {
        fmt::print("Outputs overlap their inputs at distances that are safe on {}.\n",
                   overlapRulesOf(options.device.resolved()).name);
    }
}

void printWarnings(const Optimization& result, const PlanOptions& options) {
    if (const OverlapRules& kernels = overlapRulesOf(options.device.resolved());
        options.runtime.overlap && !kernels.examined) {
        fmt::print("No overlap is known to be safe on {}, so --overlap does nothing.\n", kernels.name);
    }
    for (const std::string& warning : result.warnings) {
        fmt::print("warning: {}\n", warning);
    }
    if (!options.device.cpu && (result.keepsInputs || !result.warnings.empty())) {
        fmt::print(
            "The file is made for any device. One made for yours, with --cpu or --board, may need less.\n");
    }
}

class OptimizeCommand : public Command {
public:
    explicit OptimizeCommand(Flags& flags) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.output("-o,--output", output_, "The model to write; .cc, .c or .h for a C array",
                     Flags::Required);
        flags.output("--self-test", selfTestFile_, "A C file that checks the model's outputs on the device");
        flags.toggle("--strip", strips_,
                     "Drop what TFLite Micro never reads, and store equal constants once");
        flags.toggle("--tile", tiles_, "Compute the largest tensors in strips, for a smaller arena");
        flags.toggle("--no-loops", noLoops_, "With --tile, use no WHILE loop");
        flags.value(
            "--max-extra-work", "N%",
            [this](const std::string& text) { mostExtraWork_ = parseExtraWork(text); },
            "With --tile, the multiply-adds that may be added (default 25%)");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const ModelPtr model = loadModel(input_);
        const std::string_view own = model->format == ModelFormat::Circle ? ".circle" : ".tflite";
        require(isCSource(output_) || extensionOf(output_) == own,
                "{}: optimize keeps the model's format; name the file {}, or .cc, .c or .h for a C array",
                output_.string(), own);
        require(selfTestFile_.empty() || isCSource(selfTestFile_), "{}: name the self-test .c, .cc or .h",
                selfTestFile_.string());
        require(tiles_ || !noLoops_, "--no-loops goes with --tile");
        require(tiles_ || !mostExtraWork_, "--max-extra-work goes with --tile");

        const Optimization result = optimized(model);
        const auto selfTest =
            selfTestFile_.empty() ? std::nullopt : std::optional(selfTestOf(model, options_));
        const ConstData bytes = result.model->file.bytes;
        writeFile(output_, isCSource(output_) ? cArraySource(bytes, output_, overlapHazards(*result.after))
                                              : std::string(asText(bytes)));
        report(*model, result);
        if (selfTest) {
            writeSelfTest(*selfTest);
        }

        const Plan& after = *result.after;
        if (after.verdict) {
            fmt::print("{}",
                       pageAsText({.sections = {verdictSection(after.schedule.options, after.verdict)}}));
        }
        return failureOf(after, false).empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    Optimization optimized(const ModelPtr& model) {
        Progress progress("Optimizing");
        if (tiles_) {
            front_ = searchTilingFront(model, options_,
                                       {.mostExtraWork = mostExtraWork_.value_or(TileOptions().mostExtraWork),
                                        .triesLoops = !noLoops_},
                                       [&](double done) { progress.updateShare(done); });
            progress.update("running both models");
        }
        Optimization result =
            front_ ? verifiedTiling(*front_, front_->chosen) : optimizeModel(model, options_);
        if (result.keepsInputs && !options_.runtime.keepInput) {
            notes_.emplace_back("The original's offline plan keeps the inputs, and so does this one.");
        }
        if (!strips_) {
            return result;
        }
        Optimization small = stripped(result);
        if (small.model != result.model) {
            noteExtras(extrasOf(*model));
        }
        return small;
    }

    void noteExtras(const StrippedExtras& extras) {
        if (!extras.dropped.empty()) {
            notes_.push_back(fmt::format("Dropped: {}.", fmt::join(extras.dropped, ", ")));
        }
        if (!extras.kept.empty()) {
            notes_.push_back(
                fmt::format("Kept, since your firmware may read it: {}.", fmt::join(extras.kept, ", ")));
        }
    }

    void writeSelfTest(const SelfTest& test) const {
        writeFile(selfTestFile_, cSelfTestSource(test, selfTestFile_));
        fmt::print("Wrote a self-test to {}\n", selfTestFile_.string());
        if (!test.outputsVary()) {
            fmt::print("warning: All its inputs give the same outputs, so it may pass on a broken model.\n");
        }
    }

    void report(const Model& original, const Optimization& result) const {
        const Runtime runtime = result.after->schedule.options.runtime.name.value_or(Runtime::Tflm);
        fmt::print("{} on {}{}\n", printable(original.name), nameOf(runtime),
                   options_.device.cpu ? fmt::format(", {}", nameOf(*options_.device.cpu)) : "");
        if (result.changesModel()) {
            printChanges(original, result, options_, front_);
            fmt::print("{}\nWrote {}\n", result.verification.text, output_.string());
        } else {
            fmt::print("Nothing is gained: it still requires {}.\nWrote the model unchanged to {}\n",
                       exactSize(result.after->requiredBytes), output_.string());
            if (result.boundToItsOffsets) {
                fmt::print(
                    "Its offline plan was left alone: a custom operator may have the addresses built in.\n");
            } else if (!options_.runtime.overlap && traitsOf(runtime).readsOfflinePlan) {
                fmt::print("With --overlap and a device, it may need less.\n");
            }
        }
        for (const std::string& note : notes_) {
            fmt::print("{}\n", printable(note));
        }
        if (front_) {
            printTilingNotes(*front_);
        }
        printWarnings(result, options_);
        for (const Finding& finding : result.after->findings) {
            if (finding.level == Level::Error) {
                fmt::print("error: {}\n", printable(finding.message));
            }
        }
    }

    Path input_;
    Path output_;
    Path selfTestFile_;
    PlanOptions options_;
    bool strips_ = false;
    bool tiles_ = false;
    bool noLoops_ = false;
    std::optional<double> mostExtraWork_;
    std::optional<TilingFront> front_;
    std::vector<std::string> notes_;
};

const CommandEntry optimizeEntry("optimize",
                                 "Write the same model so that it needs less memory on its runtime",
                                 makeCommand<OptimizeCommand>);

}  // namespace
}  // namespace arenascope
