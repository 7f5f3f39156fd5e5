#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/model_file/model_reader.h"
#include "core/reports/saved_model.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

class MergeCommand : public Command {
public:
    explicit MergeCommand(Flags& flags) {
        flags.input("MODEL", model_, "The model that the program was compiled from", Flags::Required);
        flags.input("--state", state_, "What the program's NAME_save has given", Flags::Required);
        flags.output("-o,--output", output_, "The model to write; .cc, .c or .h for a C array",
                     Flags::Required);
    }

    ExitStatus run() override {
        const ModelPtr model = loadModel(model_);
        requireModelName(*model, output_);
        Execution execution = executionOfState(model, state_);
        writeFile(output_, trainedModelFor(output_, execution));
        fmt::print("Wrote {}, with {} after {}\n", output_.string(),
                   counted(std::ssize(execution.trainables()), "trained tensor"),
                   counted(execution.stepsTrained(), "update"));
        return ExitStatus::Done;
    }

private:
    Path model_;
    Path state_;
    Path output_;
};

const CommandEntry mergeEntry("merge",
                              "Write the weights that a generated program has trained into its model",
                              makeCommand<MergeCommand>);

}  // namespace

}  // namespace arenascope
