#include <algorithm>

#include "app/commands/board_flags.h"
#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/execution/execution.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/overlap.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/runtime_table.h"
#include "core/planning/verdict.h"
#include "core/reports/c_array.h"
#include "core/workflows/optimize.h"

namespace arenascope {
namespace {

/// The outputs on seeded random inputs, run after run.
std::vector<std::vector<std::byte>> checkedOutputs(const PlanPtr& plan, int runs) {
    const Schedule& schedule = plan->schedule;
    Execution execution(plan, {.check = true});
    std::vector<std::vector<std::byte>> outputs;
    for (int run = 0; run < runs; ++run) {
        execution.run();
        if (!execution.faults().empty()) {
            throw RunError(execution.faults().front().message);
        }
        for (std::size_t index = 0; index < schedule.model->graphs[schedule.entry].outputs.size(); ++index) {
            outputs.push_back(execution.output(index).data);
        }
    }
    return outputs;
}

/// Says how the new model was verified; throws if it fails that.
std::string verifyByRunning(const ModelPtr& original, const Optimization& result) {
    const Schedule& before = result.before->schedule;
    const int runs = std::ranges::count(before.buffers, Role::State, &Buffer::role) > 0 ? 2 : 1;
    std::vector<std::vector<std::byte>> expected;
    try {
        // The original's own plan may be the faulty one that is being replaced.
        expected = checkedOutputs(planModel(original, onRuntime(before.options, Runtime::Ideal)), runs);
    } catch (const std::runtime_error& error) {
        return fmt::format("The new plan passed the checker, but the model was not run: {}",
                           printable(error.what()));
    }
    if (checkedOutputs(result.after, runs) != expected) {
        throw RunError(fmt::format("{}: the optimized model gives other outputs, so nothing was written",
                                   original->name));
    }
    return "Read back and run inside the new plan: the outputs are identical, and no live byte was "
           "overwritten.";
}

void printSizeChange(std::string_view label, Bytes before, Bytes after, bool estimated) {
    const double change =
        static_cast<double>((after - before).value) / static_cast<double>(std::max(before, 1_B).value);
    fmt::print("  {:<9}{:>13} {:>13}   {}{}{}\n", label, groupedDigits(before.value),
               groupedDigits(after.value), change < 0 ? "-" : "+", fractionText(std::abs(change)),
               estimated ? " (estimate)" : "");
}

void printChanges(const Model& original, const Optimization& result, const PlanOptions& options) {
    const Plan& after = *result.after;
    fmt::print("  {:<9}{:>13} {:>13}\n", "bytes", "before", "after");
    printSizeChange("arena", result.before->totalBytes, after.totalBytes, false);
    printSizeChange("required", result.before->requiredBytes, after.requiredBytes, after.estimated);
    printSizeChange("file", Bytes(original.file.bytes.size()), Bytes(result.model->file.bytes.size()), false);
    fmt::print("\n");
    if (result.movedOperators > 0) {
        fmt::print("Moved {}.\n", counted(result.movedOperators, "operator"));
    }
    if (after.schedule.options.runtime.scratch != options.runtime.scratch) {
        fmt::print("The indexes in --scratch have changed; plan the new model with {}\n",
                   flagsOf(after.schedule.options));
    }
    if (result.addsOfflinePlan) {
        fmt::print("Added an offline plan, which {}.\n",
                   options.runtime.keepInput ? "keeps the inputs"
                                             : "overwrites the inputs; --keep-input keeps them");
    }
    if (result.before->hasErrors() && !after.hasErrors()) {
        fmt::print("The original's plan had an error, which is gone: {}\n",
                   printable(result.before->findings.front().message));
    }
    if (options.runtime.overlap) {
        fmt::print("With --overlap, {}.\n", overlapCaveat);
    }
}

class OptimizeCommand : public Command {
public:
    explicit OptimizeCommand(Flags& flags) : boardFlags_(flags) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.output("-o,--output", output_, "The model to write; .cc, .c or .h for a C array",
                     Flags::Required);
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const std::optional<Board> board = boardFlags_.applyTo(options_);
        const ModelPtr model = loadModel(input_);
        const std::string_view own = model->format == ModelFormat::Circle ? ".circle" : ".tflite";
        require(isCSource(output_) || extensionOf(output_) == own,
                "{}: optimize keeps the model's format; name the file {}, or .cc, .c or .h for a C array",
                output_.string(), own);

        const Optimization result = optimizeModel(model, options_);
        const std::string verified = result.changesModel() ? verifyByRunning(model, result) : "";
        const ConstData bytes = result.model->file.bytes;
        writeFile(output_, isCSource(output_) ? cArraySource(bytes, output_) : std::string(asText(bytes)));
        report(*model, result, verified);

        const auto verdict = verdictOf(*result.after);
        if (verdict) {
            fmt::print("Budget of {}: {}\n", roundedSize(verdict->available), verdict->summary);
        }
        const bool flashHolds = reportFlash(board, Bytes(bytes.size()));
        return flashHolds && (!verdict || verdict->fit == Fit::Fits) ? ExitStatus::Done
                                                                     : ExitStatus::CheckFailed;
    }

private:
    void report(const Model& original, const Optimization& result, const std::string& verified) const {
        const Runtime runtime = result.after->schedule.options.runtime.name.value_or(Runtime::Tflm);
        fmt::print("{} on {}\n", printable(original.name), nameOf(runtime));
        if (result.changesModel()) {
            printChanges(original, result, options_);
            fmt::print("{}\nWrote {}\n", verified, output_.string());
        } else {
            fmt::print("Nothing is gained: it still requires {}.\nWrote the model unchanged to {}\n",
                       exactSize(result.after->requiredBytes), output_.string());
            if (result.boundToItsOffsets) {
                fmt::print(
                    "Its offline plan was left alone: a custom operator may have the addresses built in.\n");
            } else if (!options_.runtime.overlap && runtimeEntry(runtime).readsOfflinePlan) {
                fmt::print("With --overlap it may need less.\n");
            }
        }
        for (const Finding& finding : result.after->findings) {
            if (finding.level == Level::Error) {
                fmt::print("error: {}\n", printable(finding.message));
            }
        }
    }

    BoardFlags boardFlags_;
    Path input_;
    Path output_;
    PlanOptions options_;
};

const CommandEntry optimizeEntry("optimize",
                                 "Write the same model so that it needs less memory on its runtime",
                                 makeCommand<OptimizeCommand>);

}  // namespace
}  // namespace arenascope
