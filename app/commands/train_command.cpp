#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/training_report.h"
#include "core/base/numbers.h"
#include "core/base/system/stop_signals.h"
#include "core/execution/validation.h"
#include "core/formats/npy.h"
#include "core/formats/plan_json.h"
#include "core/formats/samples.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/saved_model.h"
#include "core/workflows/open_plan.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

class TrainCommand : public Command {
public:
    explicit TrainCommand(Flags& flags) : files_(flags.files()) {
        flags.input("model", modelPath_, "A circle or tflite model", Flags::Required);
        flags.inputs("--input", inputs_, "Samples as .npy or CSV; once for each input of the model");
        flags.input("--target", target_, "What each sample should give, or its class number",
                    Flags::Required);
        flags.inputs("--validation-input", validationInputs_,
                     "Samples to judge the weights by after each epoch; as --input");
        flags.input("--validation-target", validationTarget_, "What those samples should give");
        flags.toggle("--header", header_, "A first row of numbers in a CSV file names the columns");
        flags.toggle("--no-header", noHeader_, "A first row of numbers in a CSV file is a sample");
        flags.repeated(
            "--columns", "LIST", [this](const std::string& list) { columns_.push_back(list); },
            "The columns to take, by name or from 1, such as a,b or 2-5; once for each CSV --input");
        flags.value(
            "--target-columns", "LIST", [this](const std::string& list) { targetColumns_ = list; },
            "The same for --target");
        flags.count("--steps", steps_, 1, "Train on N batches");
        flags.count("--epochs", epochs_, 1, "Go through the samples N times");
        flags.toggle("--shuffle", shuffle_, "Take the samples in a new order in each epoch");
        flags.count("--seed", seed_, 0, "Chooses the orders of --shuffle; default: 0");
        declareSetting(flags, "--learning-rate", choices_.learningRate,
                       "Default: the model's training metadata");
        declareSetting(flags, "--beta1", choices_.beta1, "Adam's decay of the mean gradient; default: 0.9");
        declareSetting(flags, "--beta2", choices_.beta2,
                       "Adam's decay of the mean square; default: the runtime's");
        declareSetting(flags, "--epsilon", choices_.epsilon, "Keeps Adam's divisor above 0; default: 1e-7");
        flags.outputFolder("--output-dir", outputFolder_, "Write loss.csv and tensor<index>.npy here");
        flags.output("--save", savedModel_, "Write the model with its trained weights");
        flags.output("--checkpoint", checkpoint_,
                     "Write weights and optimizer state, also when stopped by a signal");
        flags.path("--resume", resumed_, "Go on from a checkpoint, which --checkpoint may renew");
        flags.toggle("--check", check_, "End with 1 if a kernel reads bytes that are not its input's");
        flags.input("--plan", savedPlan_, "Train at the offsets of this saved plan");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        const ModelPtr model = loadModel(modelPath_);
        const TrainingMetadata metadata = readTrainingMetadata(*model).value_or(TrainingMetadata{});
        require(!(steps_ && epochs_), "give --steps or --epochs, not both");
        require(steps_ || epochs_ || metadata.epochs, "say how long to train, with --steps or --epochs");
        require(choices_.learningRate || metadata.learningRate, "--learning-rate is needed: {} suggests none",
                model->name);
        require(!inputs_.empty(), "--input is required");
        require(validationInputs_.empty() == validationTarget_.empty(),
                "give both --validation-input and --validation-target");
        plan_ = planOf(model);
        Execution execution = setUpTraining(plan_, choices_, {.check = check_});
        const DataSet data = loadData(execution, inputs_, target_);
        if (!validationTarget_.empty()) {
            validationData_ = loadData(execution, validationInputs_, validationTarget_);
        }
        if (!resumed_.empty()) {
            resume(execution);
        }
        if (!savedModel_.empty() || !checkpoint_.empty()) {
            requireSoundWeights(execution.plan());
        }
        prepareOutputs(execution);

        const TrainingRun run{
            steps_ ? *steps_ : (epochs_ ? *epochs_ : *metadata.epochs) * data.stepsPerEpoch(), shuffle_,
            static_cast<std::uint32_t>(seed_.value_or(0))};
        const TrainingReport report = trainAndCheckpoint(execution, data, run);
        fmt::print("{}", report.summary());
        fmt::print("A step with a batch of {} needs {}{} under {}.\n", data.batch(),
                   hedgeOf(execution.plan().certainty()), exactSize(execution.plan().requiredBytes),
                   nameOf(*execution.plan().schedule.options.runtime.name));
        if (check_) {
            fmt::print("Checked: every kernel read only its own inputs.\n");
        }
        writeResults(*model, execution, report);
        if (const std::string failure = failureOf(execution.plan().verdict); !failure.empty()) {
            throw RunError(fmt::format("{}: {}", modelPath_.string(), failure));
        }
        return ExitStatus::Done;
    }

private:
    static void declareSetting(Flags& flags, const std::string& name, std::optional<float>& value,
                               const std::string& help) {
        flags.value(
            name, "X", [&value](const std::string& text) { value = parseNumber<float>(text); }, help);
    }

    PlanPtr planOf(const ModelPtr& model) {
        require(savedPlan_.empty() || options_ == PlanOptions(),
                "--plan brings its own plan options; leave them out");
        options_.training.mode = Mode::Training;
        if (!resumed_.empty() && !options_.training.optimizer && wasTrainedWithAdam(resumed_)) {
            options_.training.optimizer = Optimizer::Adam;
        }
        PlanPtr plan = savedPlan_.empty() ? planModel(model, options_) : loadPlan(savedPlan_, model);
        require(plan->schedule.training.has_value(), "{}: `train` takes a plan made with --mode training",
                savedPlan_.string());
        for (const Finding& finding : plan->findings) {
            if (finding.level == Level::Error) {
                printAside("The plan has an error: {}\n", printable(finding.message));
            } else if (finding.kind == FindingKind::TrainingMetadata) {
                printAside("{}: {}\n", nameOf(finding.level), printable(finding.message));
            }
        }
        if (plan->verdict) {
            fmt::print("Budget: {}\n", printable(plan->verdict->summary));
        }
        return plan;
    }

    void resume(Execution& execution) const {
        const Schedule& schedule = execution.plan().schedule;
        requireMomentsKept(resumed_, checkpoint_, schedule);
        resumeFromFile(resumed_, execution);
        if (wasTrainedWithAdam(resumed_)) {
            fmt::print("{} holds Adam's moments, {}.\n", printable(resumed_.string()),
                       ignoresMomentsOf(resumed_, schedule)
                           ? "which this run's optimizer does not use or keep"
                           : "so training goes on with Adam");
        }
    }

    [[nodiscard]] DataSet loadData(const Execution& execution, const std::vector<Path>& inputs,
                                   const Path& target) const {
        require(!(header_ && noHeader_), "give --header or --no-header, not both");
        const std::int64_t tables = std::ranges::count_if(inputs_, isSampleTable);
        require(columns_.empty() || std::ssize(columns_) == tables,
                "--columns is given {}, but --input names {}", counted(std::ssize(columns_), "time"),
                counted(tables, "CSV file"));
        const auto header = header_ || noHeader_ ? std::optional(header_) : std::nullopt;
        DataFiles data{inputs};
        for (auto list = columns_.begin(); const Path& file : inputs) {
            data.choices.push_back({header, list != columns_.end() && isSampleTable(file) ? *list++ : ""});
        }
        data.files.push_back(target);
        data.choices.push_back({header, targetColumns_});
        return loadDataSet(execution, data, [](const Path&, const Samples& samples) {
            fmt::print("{}: {}\n", printable(samples.name), printable(samples.taken));
        });
    }

    [[nodiscard]] Path weightsPath(TensorIndex tensor) const {
        return outputFolder_ / fmt::format("tensor{}.npy", tensor);
    }

    /// Whatever would keep a result from being written should show before the training, not after it.
    void prepareOutputs(Execution& execution) const {
        std::vector<Path> outputs;
        if (!outputFolder_.empty()) {
            makeOutputFolder(outputFolder_);
            outputs.push_back(outputFolder_ / "loss.csv");
            if (validationData_) {
                outputs.push_back(outputFolder_ / "validation.csv");
            }
            for (const Execution::Trainable& trainable : execution.trainables()) {
                outputs.push_back(weightsPath(trainable.tensor));
            }
        }
        files_.requireUsableOutputs(outputs);
        outputs.push_back(savedModel_);
        for (const Path& output : outputs) {
            requireNotInput(output, {resumed_});
        }
        if (!savedModel_.empty()) {
            requireModelName(*execution.plan().schedule.model, savedModel_);
        }
    }

    /// After a signal this writes the checkpoint, and then lets the signal end the program.
    TrainingReport trainAndCheckpoint(Execution& execution, const DataSet& data,
                                      const TrainingRun& run) const {
        const auto checkpoint = [&] {
            return checkpointFile(execution, execution.stepsTrained() / data.stepsPerEpoch());
        };
        std::optional<StopSignals> signals;
        if (!checkpoint_.empty()) {
            checkpoint();  // Fails early, if ever.
            signals.emplace();
        }
        TrainingReport report(run.steps, data.stepsPerEpoch());
        const std::int64_t lastStep = execution.stepsTrained() + run.steps;
        const auto afterStep = [&](const TrainingProgress& progress) {
            // After a hang-up there is no terminal to report to.
            if (StopSignals::received() == 0) {
                report.add(progress);
                if (validationData_ &&
                    (progress.step % data.stepsPerEpoch() == 0 || progress.step == lastStep)) {
                    report.add(validate(execution, plan_, *validationData_));
                }
            }
        };
        trainOn(execution, data, run, afterStep, StopSignals::token());
        if (!checkpoint_.empty()) {
            writeFile(checkpoint_, checkpoint());
        }
        if (StopSignals::received() != 0) {
            const std::string advice = fmt::format("Stopped after step {}; go on with --resume {}\n",
                                                   execution.stepsTrained(), printable(checkpoint_.string()));
            std::fputs(advice.c_str(), stderr);
            StopSignals::endProgram();
        }
        return report;
    }

    void writeResults(const Model& model, Execution& execution, const TrainingReport& report) const {
        if (!savedModel_.empty()) {
            writeFile(savedModel_, trainedModelFor(savedModel_, execution));
        }
        if (!outputFolder_.empty()) {
            writeFile(outputFolder_ / "loss.csv", report.lossCsv());
            if (validationData_) {
                writeFile(outputFolder_ / "validation.csv", report.validationCsv());
            }
        }
        if (hasMemoryFault(execution.plan())) {
            fmt::print("The weights were not kept, since the plan has a memory error.\n");
        } else if (!outputFolder_.empty()) {
            const Graph& graph = model.graphs[execution.plan().schedule.entry];
            for (const Execution::Trainable& trainable : execution.trainables()) {
                const ConstData bytes = std::as_bytes(trainable.weights);
                writeFile(weightsPath(trainable.tensor), npyOf({ElementType::Float32,
                                                                graph.tensors[trainable.tensor].shape,
                                                                {bytes.begin(), bytes.end()}}));
            }
        } else if (savedModel_.empty() && checkpoint_.empty()) {
            fmt::print("The weights were not kept; --save, --checkpoint or --output-dir writes them.\n");
        }
    }

    const CommandFiles& files_;
    Path modelPath_;
    std::vector<Path> inputs_;
    Path target_;
    std::vector<Path> validationInputs_;
    Path validationTarget_;
    bool header_ = false;
    bool noHeader_ = false;
    std::vector<std::string> columns_;
    std::string targetColumns_;
    std::optional<std::int32_t> steps_;
    std::optional<std::int32_t> epochs_;
    bool shuffle_ = false;
    std::optional<std::int32_t> seed_;
    TrainingChoices choices_;
    Path savedPlan_;
    Path outputFolder_;
    Path savedModel_;
    Path checkpoint_;
    Path resumed_;
    bool check_ = false;
    PlanOptions options_;
    PlanPtr plan_;
    std::optional<DataSet> validationData_;
};

const CommandEntry trainEntry("train", "Train a model with real kernels inside its plan",
                              makeCommand<TrainCommand>);

}  // namespace
}  // namespace arenascope
