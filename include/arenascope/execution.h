#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "arenascope/plan.h"

namespace arenascope::api {

/// Fixed for the lifetime of an Execution. With a training plan, a value with which training cannot work
/// throws.
struct ExecutionSettings {
    bool check = false;  ///< A run in which a kernel reads overwritten bytes throws a RunError.
    std::int64_t maxRounds = 100'000;
    /// If one of these is absent, the model's training metadata decides, and without that the usual value.
    std::optional<float> learningRate{};  ///< Usually 0.001.
    std::optional<float> beta1{};         ///< Usually 0.9.
    std::optional<float> beta2{};         ///< Usually the runtime's own.
    std::optional<float> epsilon{};       ///< Usually 1e-7.
};

/// What the next runs record.
struct RecordingOptions {
    bool stepTimes = false;
    bool tensorRanges = false;
    std::filesystem::path traceFile{};  ///< If not empty, each run writes its steps there, for Perfetto.
};

/// All that the caller has set. The buffers stay the caller's, and must outlive the runs that use them.
struct Context {
    std::vector<std::span<const std::byte>> inputs;
    std::vector<std::span<std::byte>> outputs;  ///< An output without a buffer is only held internally.
    std::span<const std::byte> target;
    std::map<std::size_t, std::vector<std::int32_t>> inputShapes;
    RecordingOptions options;
};

struct StepTime {
    std::int32_t step = 0;
    std::string label;
    std::chrono::nanoseconds time{};
};

/// The least and the greatest real value that a run wrote to a tensor.
struct TensorRange {
    std::int32_t subgraph = 0;
    std::int32_t tensor = 0;
    double minimum = 0;
    double maximum = 0;
};

/// Runs a model inside its planned bytes. Misuse throws InputError; a run that fails throws RunError.
/// One thread at a time may call it. Between startExecute and waitFinish only isFinished may be called.
class Execution {
public:
    /// To enter by a signature, name it in the plan's settings.
    explicit Execution(const Plan& plan, const ExecutionSettings& settings = {});
    Execution(Execution&&) noexcept;
    Execution& operator=(Execution&&) noexcept;
    ~Execution();  ///< Waits for a run that was started.

    /// These reflect the shapes now set, and so may plan again.
    const Plan& plan();
    GraphInfo primarySubgraph();
    TensorInfo inputInfo(std::size_t index);
    TensorInfo outputInfo(std::size_t index);  ///< After a run, with the shape that the output had.

    [[nodiscard]] std::size_t inputCount() const;
    [[nodiscard]] std::size_t outputCount() const;

    /// The model is planned again when it is next needed, which resets its state. A shape that contradicts
    /// PlanSettings::batch then throws.
    void changeInputShape(std::size_t index, std::vector<std::int32_t> shape);

    /// Lengths are checked when a run starts, and for outputs again when it ends. A buffer may be longer than
    /// needed.
    void setInput(std::size_t index, std::span<const std::byte> buffer);
    void setOutput(std::size_t index, std::span<std::byte> buffer);

    /// The last run's output, held until the next run.
    [[nodiscard]] std::span<const std::byte> outputBuffer(std::size_t index) const;

    /// With a training plan this evaluates: it gives the outputs with the weights as they are now, and the
    /// loss if a target is set, and changes no weight.
    void execute();
    void startExecute();
    void waitFinish();  ///< Throws what the run threw.
    [[nodiscard]] bool isFinished() const;

    /// Variables, trained weights and optimizer state go back to their first values.
    void resetState();

    /// Training. On an inference plan each of these throws.
    void setTarget(std::span<const std::byte> buffer);
    void train();                   ///< One step. Its outputs and its loss are those before the update.
    void train(std::int64_t step);  ///< The same as if `step` steps had gone before, which matters to Adam.
    [[nodiscard]] std::int64_t stepsTrained() const;
    [[nodiscard]] float loss() const;                    ///< Of the last training step or evaluation.
    [[nodiscard]] float loss(std::size_t output) const;  ///< Only output 0 has one.
    void forEachTrainable(
        const std::function<void(std::int32_t tensor, std::span<const float> weights)>& visit);

    /// The model with its trained weights: in its own format, or for .c, .cc and .h as a C array.
    void saveModel(const std::filesystem::path& file);
    /// Weights, optimizer state and the number of steps, as `arenascope train --checkpoint` writes them.
    void saveCheckpoint(const std::filesystem::path& file);
    void loadCheckpoint(const std::filesystem::path& file);

    [[nodiscard]] const Context& context() const;
    void restoreContext(Context context);
    RecordingOptions& options();

    /// Of the last run, if the options asked for them.
    [[nodiscard]] const std::vector<StepTime>& stepTimes() const;
    [[nodiscard]] const std::vector<TensorRange>& tensorRanges() const;

private:
    struct State;
    [[nodiscard]] State& idle() const;
    std::unique_ptr<State> state_;
};

}  // namespace arenascope::api
