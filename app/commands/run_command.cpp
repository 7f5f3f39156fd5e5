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
        require(moreModels_.empty() || savedPlan_.empty(), "--plan takes one model");
        moreModels_.insert(moreModels_.begin(), model_);
        const std::vector<ModelPtr> models = loadModels(moreModels_);
        const Firmware firmware = savedPlan_.empty() ? planFirmware(models, options_)
                                                     : firmwareOf(loadPlan(savedPlan_, models.front()));
        FirmwareRun run(firmware, {.check = check_, .maxRounds = maxRounds_.value_or(limits::loopRounds)});
        setInputs(firmware, run);
        const auto dumpResult = [&](const Execution& execution, BufferId result) {
            dump(execution, result, filePrefix(firmware, &execution - &run.executionOf(0)));
        };
        dump_ ? run.runRound(dumpResult) : run.runRound();
        reportOutputs(firmware, run);
        if (repeat_ && run.faults().empty()) {
            reportTime(run);
        }
        const ExitStatus status = reportCheck(firmware, run);
        // A run on this computer succeeds whatever the budget, so a miss must end the command as it ends
        // `plan`.
        if (const std::string failure = failureOf(firmware.verdict); !failure.empty()) {
            throw RunError(
                fmt::format("{}: {}", firmware.sole() ? model_.string() : firmware.name(), failure));
        }
        if (firmware.verdict) {
            fmt::print("budget    {}\n", printable(firmware.verdict->summary));
        }
        return status;
    }

private:
    static std::string filePrefix(const Firmware& firmware, std::size_t model) {
        return firmware.sole() ? "" : fmt::format("model{}_", model);
    }

    [[nodiscard]] ExitStatus reportCheck(const Firmware& firmware, FirmwareRun& run) const {
        const PlanPtr sole = firmware.sole();
        if (!check_ && firmware.hasErrors) {
            printAside("warning: {}\n",
                       sole ? "the plan has an error: " + printable(sole->findings.front().message)
                            : "the firmware has an error, which `arenascope plan` tells");
        }
        if (check_ && !sole) {
            run.runRound();
        }
        for (const std::string& fault : run.faults()) {
            printAside("check failed: {}\n", printable(fault));
        }
        if (check_ && run.faults().empty()) {
            fmt::print("check     {}every step read the bytes that it should{}\n",
                       sole ? "" : "in two rounds, ",
                       sole ? "" : ", and each model gave what it gives alone");
        }
        return run.faults().empty() ? ExitStatus::Done : ExitStatus::CheckFailed;
    }

    /// The files go to the first model's inputs, then to the second's, and so on.
    void setInputs(const Firmware& firmware, FirmwareRun& run) const {
        std::vector<std::pair<std::size_t, std::size_t>> slots;
        for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
            for (std::size_t index = 0; index < entryOf(run.executionOf(model)).inputs.size(); ++index) {
                slots.emplace_back(model, index);
            }
        }
        require(inputs_.empty() || inputs_.size() == slots.size(), "{} {}, but --input is given {}",
                firmware.sole() ? model_.string() + ": it has" : "the models have",
                counted(std::ssize(slots), "input"), counted(std::ssize(inputs_), "time"));
        for (std::size_t file = 0; file < slots.size(); ++file) {
            const auto [model, index] = slots[file];
            const Tensor tensor = run.executionOf(model).inputTensor(index);
            std::string source = "seeded random data";
            if (!inputs_.empty()) {
                const TensorInput input = load(inputs_[file], tensor);
                run.setInput(model, index, input.data);
                source = inputs_[file].string() + (input.conversion.empty() ? "" : ", ") + input.conversion;
            }
            fmt::print("input {}{}   {}  {}\n", index,
                       firmware.sole() ? "" : fmt::format(" of model {}", model), tensor.description(),
                       source);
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

    void save(const std::string& name, const Array& array) const {
        makeOutputFolder(outputFolder_);
        files_.requireUsableOutputs({outputFolder_ / name});
        writeFile(outputFolder_ / name, npyOf(array));
    }

    void dump(const Execution& execution, BufferId result, std::string_view prefix) const {
        const Schedule& schedule = execution.plan().schedule;
        const Buffer& buffer = schedule.buffers[result];
        const auto [tensor, held, start] = execution.valueOf(result);
        ConstData data = held;
        if (start) {
            std::vector<std::byte>& rows = streamed_[buffer.tensor];
            rows.resize(tensor.size().count());
            std::ranges::copy(held, &rows[start->count()]);
            data = start->count() + held.size() == rows.size() ? ConstData(rows) : ConstData();
        }
        if (!storedValues(tensor.type, data).empty() && (buffer.window || !schedule.programBytes)) {
            const std::string graph =
                buffer.graph == schedule.entry ? "" : fmt::format("subgraph{}_", buffer.graph);
            save(fmt::format("{}{}tensor{}.npy", prefix, graph, buffer.tensor),
                 {tensor.type, tensor.shape, {data.begin(), data.end()}});
        }
    }

    void reportOutput(const Execution& execution, std::size_t index, const Array& output,
                      std::string_view prefix) const {
        const Graph& graph = entryOf(execution);
        Tensor tensor = graph.tensors[graph.outputs[index]];
        tensor.shape = output.shape;
        fmt::print("output {}  {}  {}{}\n", index, tensor.description(),
                   tensor.quantization.present() ? "as real values: " : "",
                   valuesInBrief(realValues(tensor, output.data)));
        if (!outputFolder_.empty()) {
            save(fmt::format("{}output{}.npy", prefix, index), output);
        }
    }

    void reportOutputs(const Firmware& firmware, const FirmwareRun& run) const {
        for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
            if (!firmware.sole()) {
                fmt::print("model {}   {}\n", model, printable(firmware.nameOf(model)));
            }
            for (std::size_t index = 0; index < run.outputsOf(model).size(); ++index) {
                reportOutput(run.executionOf(model), index, run.outputsOf(model)[index],
                             filePrefix(firmware, model));
            }
        }
        if (const PlanPtr sole = firmware.sole()) {
            fmt::print("memory    {} in the plan's arenas; {} of host scratch outside them\n",
                       exactSize(sole->totalBytes), roundedSize(run.executionOf(0).hostScratch()));
        } else if (firmware.shared) {
            fmt::print("memory    one head of {} for all\n", exactSize(firmware.shared->head));
        }
    }

    void reportTime(FirmwareRun& run) const {
        std::vector<std::chrono::duration<double, std::milli>> times;
        for (std::int32_t round = 0; round < *repeat_ && run.faults().empty(); ++round) {
            const auto started = std::chrono::steady_clock::now();
            run.runRound();
            times.emplace_back(std::chrono::steady_clock::now() - started);
        }
        std::ranges::sort(times);
        fmt::print("time      median {:.4f} ms over {}\n", times[times.size() / 2].count(),
                   counted(std::ssize(times), "run"));
    }

    const CommandFiles& files_;
    /// The rows that have been made so far, for a dump.
    mutable std::map<TensorIndex, std::vector<std::byte>> streamed_;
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
