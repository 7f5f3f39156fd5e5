#pragma once

#include <chrono>
#include <stop_token>

#include "core/base/limits.h"
#include "core/ir/array.h"
#include "core/planning/plan.h"

namespace arenascope {

struct ExecutionOptions {
    bool check = false;  ///< Remember who wrote each byte, and report reads of another buffer's bytes.
    std::int64_t maxRounds = limits::loopRounds;
    Hyperparameters hyperparameters;
    Bytes memoryLimit = limits::runMemory;
    /// The caller's bytes for the plan's first arena, which must outlive the execution. If empty, it has its
    /// own.
    MutableData lentArena;
};

/// A step read bytes that did not hold its operand's value.
struct ReadFault {
    StepIndex step;
    BufferId victim;
    BufferId overwriter;  ///< Invalid if nothing had written the bytes.
    StepIndex overwrittenIn;
    Bytes begin;  ///< Offsets in the victim's arena; `end` is excluded.
    Bytes end;
    std::string message;
};

/// Bytes of an arena, and the buffer that wrote them last.
struct WrittenRange {
    Bytes begin;
    Bytes end;
    BufferId writer;
    StepIndex step;
};

/// What only a run can tell.
struct Trace {
    IndexedVector<StepIndex, std::chrono::nanoseconds> times;  ///< Summed over this run's calls of the step.
    IndexedVector<StepIndex, std::int64_t> calls;
    std::map<BufferId, Bytes> dynamicSizes;  ///< The largest that each has had in this run.
};

/// A buffer's bytes as they are now, whoever wrote them. Valid until the next step.
struct BufferValue {
    Tensor tensor;  ///< Type, run-time shape and quantisation; float32 for gradients, uint8 for scratch.
    ConstData data;
    std::optional<Bytes> start;  ///< If `data` is only a window: where it starts in the tensor.
};

enum class RunKind : std::int8_t {
    Whole,
    Evaluation,  ///< Of a training plan only the forward steps and the loss, so that no weight changes.
};

/// Runs a plan's kernels at the plan's offsets. For a training plan, one run is one training step.
/// Bad operands throw InputError; a step that cannot run throws RunError, as does every later one of that
/// run.
class Execution {
public:
    /// Inputs, and targets for training, start as seeded random data.
    explicit Execution(PlanPtr plan, const ExecutionOptions& options = {});
    Execution(Execution&&) noexcept;
    Execution& operator=(Execution&&) noexcept;
    ~Execution();

    [[nodiscard]] const Plan& plan() const;

    /// What one run takes, for the whole batch. The target has the description of output 0.
    [[nodiscard]] Tensor inputTensor(std::size_t index) const;
    [[nodiscard]] Tensor targetTensor() const;

    /// The bytes are copied, and serve every run that starts later.
    void setInput(std::size_t index, ConstData data);
    void setTarget(ConstData data);
    [[nodiscard]] ConstData input(std::size_t index) const;  ///< As it was last set.

    /// A whole run from its start. State and weights carry over from the run before.
    void run(RunKind kind = RunKind::Whole);

    /// These go on from the cursor, and do nothing once the run is finished.
    void step();
    void stepOver();  ///< Runs a called subgraph to its end, too.
    /// `onResult` is told of each forward result as soon as it is whole: a call's, when its subgraph has
    /// returned.
    void runToEnd(const std::function<void(BufferId)>& onResult = {});

    /// Until `step` has just run, rewinding first if it has run already. Stops at the end if it is never
    /// reached.
    void runTo(StepIndex step, const std::stop_token& stop = {});

    /// These restore the state that this run started with, and replay. `run` and `train` save no such state.
    void stepBack();
    void rewind();

    /// Puts the cursor at the start of a new run, keeping state and weights.
    void beginNextRun(RunKind kind = RunKind::Whole);

    /// Variables, weights and optimizer state go back to their first values, and a new run begins.
    void reset();

    [[nodiscard]] bool finished() const;
    [[nodiscard]] StepIndex lastStep() const;  ///< The step that ran last; -1 at the start of a run.
    [[nodiscard]] StepIndex nextStep() const;  ///< Invalid once finished.
    [[nodiscard]] std::vector<StepIndex> callStack()
        const;  ///< The callers of the next step, outermost first.

    [[nodiscard]] BufferValue valueOf(BufferId buffer) const;
    [[nodiscard]] Array output(
        std::size_t index) const;  ///< Of the finished run; in training, before its update.
    [[nodiscard]] const Trace& trace() const;
    [[nodiscard]] Bytes hostScratch()
        const;  ///< Workspace and packed weights of the kernels prepared so far.

    /// With `check`: this run's faults so far, and the written ranges of an arena by rising offset.
    [[nodiscard]] const std::vector<ReadFault>& faults() const;
    [[nodiscard]] std::vector<WrittenRange> writtenRanges(ArenaIndex arena) const;

    /// Training. On an inference plan each of these throws an InputError.
    void train();                      ///< One training step.
    [[nodiscard]] float loss() const;  ///< Of the current run, before its update.
    struct Trainable {
        TensorIndex tensor;
        std::span<float> weights;
        std::span<float> firstMoment;  ///< Empty for SGD; only the trained rows for a half-trained weight.
        std::span<float> secondMoment;
    };
    /// The weights that the plan updates, by rising tensor index. Writable between runs, to resume a
    /// checkpoint.
    [[nodiscard]] std::vector<Trainable> trainables();
    [[nodiscard]] std::int64_t stepsTrained() const;
    void setStepsTrained(std::int64_t count);

private:
    class Machine;
    std::unique_ptr<Machine> machine_;
};

}  // namespace arenascope
