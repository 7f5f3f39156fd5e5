#include <algorithm>
#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/document/picture_input.h"
#include "core/execution/execution.h"
#include "core/formats/npy.h"
#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/firmware/run_firmware.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

/// The first values, and for more than those where the largest is.
std::string valuesInBrief(const std::vector<double>& values) {
    constexpr std::size_t shown = 10;
    std::string text =
        fmt::format("{:.5g}", fmt::join(std::span(values).first(std::min(shown, values.size())), " "));
    if (values.size() > 1) {
        const auto largest = std::ranges::max_element(values);
        text += fmt::format("{}  (largest: {:.5g} at {})", values.size() > shown ? " ..." : "", *largest,
                            largest - values.begin());
    }
    return text;
}

class RunCommand : public Command {
public:
    explicit RunCommand(Flags& flags) : files_(flags.files()) {
        flags.input("model", model_, "A circle or tflite model", Flags::Required);
        flags.inputs("more", moreModels_, "Further models of the same firmware, to run in turn in one arena");
        flags.inputs("--input", inputs_,
                     "One for each input: .npy, raw .bin, PNG or JPEG; default: seeded random data");
        flags.choice<PixelRange>(
            "pixel-range", pixelRange_,
            "What black and white become; auto is a quantised input's whole range, else 0..1");
        flags.outputFolder("--output-dir", outputFolder_, "Write output<N>.npy there");
        flags.toggle("--dump", dump_, "Also write every operator's results, as tensor<index>.npy");
        flags.toggle("--check", check_, "End with 1 if a kernel reads bytes that are not its input's");
        flags.count("--repeat", repeat_, 1, "Time N more runs, and print the median");
        flags.count("--max-rounds", maxRounds_, 1,
                    "Stop after so many rounds of WHILE loops; default: 100000");
        flags.input("--plan", savedPlan_, "Run at the offsets of this saved plan");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        require(!dump_ || !outputFolder_.empty(), "--dump needs --output-dir");
        require(savedPlan_.empty() || options_ == PlanOptions(),
                "--plan brings its own plan options; leave them out");
        if (!moreModels_.empty()) {
            return runInTurn();
        }
        const ModelPtr model = loadModel(model_);
        const PlanPtr plan = savedPlan_.empty() ? planModel(model, options_) : loadPlan(savedPlan_, model);
        require(!plan->schedule.training, "`run` takes an inference plan; use `train` for training");
        Execution execution(plan, {.check = check_, .maxRounds = maxRounds_.value_or(limits::loopRounds)});
        setInputs(execution);
        execution.runToEnd([&](BufferId result) {
            if (dump_) {
                dump(execution, result);
            }
        });
        reportOutputs(execution);
        if (repeat_ && execution.faults().empty()) {
            reportTime(execution);
        }
        const ExitStatus status = reportCheck(execution);
        reportBudget(model_.string(), plan->verdict, failureOf(*plan, false));
        return status;
    }

private:
    /// A run on this computer succeeds whatever the budget, so a miss must end the command as it ends `plan`.
    static void reportBudget(const std::string& name, const std::optional<Verdict>& verdict,
                             const std::string& failure) {
        if (!failure.empty()) {
            throw RunError(fmt::format("{}: {}", name, failure));
        }
        if (verdict) {
            fmt::print("budget    {}\n", printable(verdict->summary));
        }
    }

    [[nodiscard]] ExitStatus runInTurn() const {
        require(savedPlan_.empty() && !dump_ && !repeat_, "--plan, --dump and --repeat take one model");
        std::vector<Path> files{model_};
        files.insert(files.end(), moreModels_.begin(), moreModels_.end());
        const Firmware firmware = planFirmware(loadModels(files), options_);
        FirmwareRun run(firmware, {.check = check_, .maxRounds = maxRounds_.value_or(limits::loopRounds)});
        setInputs(run, files.size());
        run.runRound();
        for (std::size_t model = 0; model < files.size(); ++model) {
            fmt::print("model {}   {}\n", model, printable(firmware.nameOf(model)));
            for (std::size_t index = 0; index < run.outputsOf(model).size(); ++index) {
                reportOutput(run.executionOf(model), index, run.outputsOf(model)[index],
                             fmt::format("model{}_", model));
            }
        }
        if (firmware.shared) {
            fmt::print("memory    one head of {} for all\n", exactSize(firmware.shared->head));
        }
        const ExitStatus status = reportCheck(firmware, run);
        reportBudget(firmwareName(firmware), firmware.verdict, failureOf(firmware, false));
        return status;
    }

    [[nodiscard]] ExitStatus reportCheck(const Firmware& firmware, FirmwareRun& run) const {
        if (!check_) {
            if (firmware.hasErrors) {
                fmt::print(stderr, "warning: the firmware has an error, which `arenascope plan` tells\n");
            }
            return ExitStatus::Done;
        }
        run.runRound();
        for (const std::string& fault : run.faults()) {
            fmt::print(stderr, "check failed: {}\n", printable(fault));
        }
        if (!run.faults().empty()) {
            return ExitStatus::CheckFailed;
        }
        fmt::print(
            "check     in two rounds, every step read the bytes that it should, and each model gave what it "
            "gives alone\n");
        return ExitStatus::Done;
    }

    /// The files go to the first model's inputs, then to the second's, and so on.
    void setInputs(FirmwareRun& run, std::size_t models) const {
        std::vector<std::pair<std::size_t, std::size_t>> slots;
        for (std::size_t model = 0; model < models; ++model) {
            for (std::size_t index = 0; index < entryOf(run.executionOf(model)).inputs.size(); ++index) {
                slots.emplace_back(model, index);
            }
        }
        require(inputs_.empty() || inputs_.size() == slots.size(),
                "the models have {}, but --input is given {}", counted(std::ssize(slots), "input"),
                counted(std::ssize(inputs_), "time"));
        for (std::size_t file = 0; file < inputs_.size(); ++file) {
            const auto [model, index] = slots[file];
            const TensorInput input = load(inputs_[file], run.executionOf(model).inputTensor(index));
            run.setInput(model, index, input.data);
            fmt::print("input {} of model {}  {}{}{}\n", index, model, inputs_[file].string(),
                       input.conversion.empty() ? "" : ", ", input.conversion);
        }
    }

    static const Graph& entryOf(const Execution& execution) {
        return execution.plan().schedule.model->graphs[execution.plan().schedule.entry];
    }

    [[nodiscard]] TensorInput load(const Path& file, const Tensor& tensor) const {
        if (!isPicture(file)) {
            return loadTensorInput(file, tensor);
        }
#if ARENASCOPE_GUI
        return loadPictureInput(file, tensor, pixelRange_);
#else
        fail("{}: this build has no Qt and reads no pictures; give the input as .npy", file.string());
#endif
    }

    void setInputs(Execution& execution) const {
        const std::size_t count = entryOf(execution).inputs.size();
        require(inputs_.empty() || inputs_.size() == count, "{}: it has {}, but --input is given {}",
                model_.string(), counted(static_cast<std::int64_t>(count), "input"),
                counted(std::ssize(inputs_), "time"));
        for (std::size_t index = 0; index < count; ++index) {
            const Tensor tensor = execution.inputTensor(index);
            std::string source = "seeded random data";
            if (!inputs_.empty()) {
                const TensorInput input = load(inputs_[index], tensor);
                execution.setInput(index, input.data);
                source = inputs_[index].string() + (input.conversion.empty() ? "" : ", ") + input.conversion;
            }
            fmt::print("input {}   {}  {}\n", index, tensor.description(), source);
        }
    }

    void save(const std::string& name, const Array& array) const {
        makeOutputFolder(outputFolder_);
        files_.requireUsableOutputs({outputFolder_ / name});
        writeFile(outputFolder_ / name, npyOf(array));
    }

    void dump(const Execution& execution, BufferId result) const {
        const Schedule& schedule = execution.plan().schedule;
        const Buffer& buffer = schedule.buffers[result];
        const auto [tensor, data] = execution.valueOf(result);
        if (!storedValues(tensor.type, data).empty()) {
            const std::string graph =
                buffer.graph == schedule.entry ? "" : fmt::format("subgraph{}_", buffer.graph);
            save(fmt::format("{}tensor{}.npy", graph, buffer.tensor),
                 {tensor.type, tensor.shape, {data.begin(), data.end()}});
        }
    }

    void reportOutput(const Execution& execution, std::size_t index, const Array& output,
                      std::string_view filePrefix) const {
        const Graph& graph = entryOf(execution);
        Tensor tensor = graph.tensors[graph.outputs[index]];
        tensor.shape = output.shape;
        fmt::print("output {}  {}  {}{}\n", index, tensor.description(),
                   tensor.quantization.present() ? "as real values: " : "",
                   valuesInBrief(realValues(tensor, output.data)));
        if (!outputFolder_.empty()) {
            save(fmt::format("{}output{}.npy", filePrefix, index), output);
        }
    }

    void reportOutputs(const Execution& execution) const {
        for (std::size_t index = 0; index < entryOf(execution).outputs.size(); ++index) {
            reportOutput(execution, index, execution.output(index), "");
        }
        fmt::print("memory    {} in the plan's arenas; {} of host scratch outside them\n",
                   exactSize(execution.plan().totalBytes), roundedSize(execution.hostScratch()));
    }

    [[nodiscard]] ExitStatus reportCheck(const Execution& execution) const {
        if (!check_ && execution.plan().hasErrors()) {
            fmt::print(stderr, "warning: the plan has an error: {}\n",
                       printable(execution.plan().findings.front().message));
        }
        for (const ReadFault& fault : execution.faults()) {
            fmt::print(stderr, "check failed: {}\n", printable(fault.message));
        }
        if (check_ && execution.faults().empty()) {
            fmt::print("check     every step read the bytes that it should\n");
        }
        return execution.faults().empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

    void reportTime(Execution& execution) const {
        std::vector<std::chrono::duration<double, std::milli>> times;
        for (std::int32_t round = 0; round < *repeat_ && execution.faults().empty(); ++round) {
            const auto started = std::chrono::steady_clock::now();
            execution.run();
            times.emplace_back(std::chrono::steady_clock::now() - started);
        }
        std::ranges::sort(times);
        fmt::print("time      median {:.4f} ms over {}\n", times[times.size() / 2].count(),
                   counted(std::ssize(times), "run"));
    }

    const CommandFiles& files_;
    Path model_;
    std::vector<Path> moreModels_;
    Path savedPlan_;
    Path outputFolder_;
    std::vector<Path> inputs_;
    PlanOptions options_;
    PixelRange pixelRange_ = PixelRange::Auto;
    std::optional<std::int32_t> repeat_;
    std::optional<std::int32_t> maxRounds_;
    bool check_ = false;
    bool dump_ = false;
};

const CommandEntry runEntry("run", "Run a model inside its planned bytes", makeCommand<RunCommand>);

}  // namespace
}  // namespace arenascope
