#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "core/compile/compile.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/c_self_test.h"
#include "core/reports/c_text.h"
#include "core/reports/summary.h"

namespace arenascope {
namespace {

class CompileCommand : public Command {
public:
    explicit CompileCommand(Flags& flags) : files_(flags.files()) {
        flags.input("MODEL", input_, "A circle or tflite model", Flags::Required);
        flags.output("-o,--output", output_, "NAME.c; NAME.h is written beside it", Flags::Required);
        flags.output("--self-test", selfTestFile_,
                     "A C file that checks the program's outputs on the device");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const Path header = headerOfProgram(output_);
        files_.requireUsableOutputs({header});
        require(selfTestFile_.empty() || isCSource(selfTestFile_), "{}: name the self-test .c, .cc or .h",
                selfTestFile_.string());
        const ModelPtr model = loadModel(input_);
        const auto [plan, program] = planAndCompile(model);
        const auto selfTest =
            selfTestFile_.empty() ? std::nullopt : std::optional(selfTestOf(model, options_));
        const std::string selfTestSource =
            selfTest ? compiledSelfTest(*selfTest, *plan, output_, selfTestFile_) : "";

        writeProgram(program, output_);
        fmt::print("{}\n{}\nWrote {} and {}\n", planSummary(*plan), program.verification.text,
                   output_.string(), header.string());
        if (selfTest) {
            writeFile(selfTestFile_, selfTestSource);
            fmt::print("{}", selfTestSummary(*selfTest, selfTestFile_));
        }
        return failureOf(plan->verdict).empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    [[nodiscard]] std::pair<PlanPtr, CompiledProgram> planAndCompile(const ModelPtr& model) const {
        Progress progress("Compiling");
        const PlanPtr plan = planModel(model, compilingOptions(options_), {},
                                       [&](double done) { progress.updateShare(done); });
        progress.update("running the program and the model");
        return {plan, compilePlan(model, plan, output_)};
    }

    const CommandFiles& files_;
    Path input_;
    Path output_;
    Path selfTestFile_;
    PlanOptions options_;
};

const CommandEntry compileEntry(
    "compile", "Write a model and its plan as C, to run with no interpreter in the least RAM",
    makeCommand<CompileCommand>);

}  // namespace

}  // namespace arenascope
