#include "app/commands/command.h"
#include "app/commands/command_files.h"
#include "app/commands/plan_flags.h"
#include "core/formats/npy.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/language_model.h"

namespace arenascope {
namespace {

class GenerateCommand : public Command {
public:
    explicit GenerateCommand(Flags& flags) {
        flags.input("model", model_, "A language model with a key-value cache", Flags::Required);
        flags.value(
            "--prompt", "LIST", [this](const std::string& text) { request_.prompt = parseTokens(text); },
            "The numbers of the first tokens, such as 1,15,7; default: 1");
        flags.count("--tokens", tokens_, 1, "How many tokens to add; default: 8");
        flags.number("--rope-base", ropeBase_,
                     "For a model that takes sines and cosines as inputs; default: 10000");
        flags.output("-o,--output", output_, "Write the logits of every position as .npy");
        flags.toggle("--check", request_.check,
                     "End with 1 if a kernel reads bytes that are not its input's");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        request_.newTokens = tokens_.value_or(request_.newTokens);
        request_.ropeBase = ropeBase_.value_or(request_.ropeBase);
        require(request_.ropeBase > 0, "--rope-base must be above 0");
        const ModelPtr model = loadModel(model_, FileAccess::Map);
        const PlanPtr plan = planModel(model, forDecoding(*model, options_));
        if (plan->hasErrors()) {
            printAside("warning: the plan has an error: {}\n", printable(plan->findings.front().message));
        }
        Generation generation = generateTokens(plan, request_);
        if (generation.tokens.empty()) {
            fmt::print("input     the model takes embeddings, which are seeded random data\n");
        } else {
            fmt::print("prompt    {}\ntokens    {}\n", fmt::join(request_.prompt, " "),
                       fmt::join(generation.tokens, " "));
        }
        if (generation.assumesRopeBase) {
            fmt::print("angles    from a base of {}\n", request_.ropeBase);
        }
        std::ranges::sort(generation.times);
        fmt::print("time      median {:.4f} ms over {}\n",
                   generation.times[generation.times.size() / 2].count(),
                   counted(generation.times.size(), "run"));
        if (!output_.empty()) {
            writeFile(output_, npyOf(generation.results));
        }
        for (const ReadFault& fault : generation.faults) {
            printAside("check failed: {}\n", printable(fault.message));
        }
        if (const std::string failure = failureOf(firmwareOf(plan), false); !failure.empty()) {
            throw RunError(fmt::format("{}: {}", model_.string(), failure));
        }
        return generation.faults.empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

private:
    Path model_;
    Path output_;
    PlanOptions options_;
    GenerationRequest request_;
    std::optional<std::int32_t> tokens_;
    std::optional<double> ropeBase_;
};

const CommandEntry generateEntry("generate", "Run a language model token by token, with its cache",
                                 makeCommand<GenerateCommand>);

}  // namespace

}  // namespace arenascope
