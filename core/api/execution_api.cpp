#include <algorithm>
#include <future>

#include "core/api/recording.h"
#include "core/base/error.h"
#include "core/reports/saved_model.h"
#include "core/workflows/training.h"

namespace arenascope::api {
namespace {

TensorInfo infoOf(const Tensor& tensor) {
    return {tensor.name,
            std::string(typeName(tensor.type)),
            tensor.shape,
            tensor.size().count(),
            tensor.dynamic,
            tensor.quantization.scales,
            tensor.quantization.zeroPoints};
}

std::vector<std::int32_t> plainIndexes(const std::vector<TensorIndex>& indexes) {
    std::vector<std::int32_t> plain(indexes.size());
    std::ranges::transform(indexes, plain.begin(), &TensorIndex::value);
    return plain;
}

void requireIndex(std::string_view kind, std::size_t index, std::size_t count) {
    require(index < count, "there is no {} {}; the model has {}", kind, index, count);
}

/// The front of a caller's buffer that a tensor takes.
template <typename Byte>
std::span<Byte> frontFor(std::span<Byte> buffer, std::size_t needed, std::string_view kind,
                         std::size_t index) {
    require(buffer.size() >= needed, "{} {} needs {} bytes, and its buffer has {}", kind, index, needed,
            buffer.size());
    return buffer.first(needed);
}

bool namesOptimizer(const PlanSettings& settings) {
    return !settings.optimizer.empty() || std::ranges::any_of(settings.options, [](const auto& option) {
        return option.first == "optimizer";
    });
}

arenascope::Execution executionOf(const PlanPtr& plan, const ExecutionSettings& settings) {
    const ExecutionOptions options{.check = settings.check, .maxRounds = settings.maxRounds};
    if (!plan->schedule.training) {
        return arenascope::Execution(plan, options);
    }
    return setUpTraining(plan, {settings.learningRate, settings.beta1, settings.beta2, settings.epsilon},
                         options);
}

}  // namespace

struct Execution::State {
    State(const Plan& first, const ExecutionSettings& settings)
        : plan(first), settings(settings), stepper(executionOf(plan.plan_, settings)) {
        context.inputs.resize(graph().inputs.size());
        context.outputs.resize(graph().outputs.size());
        context.inputShapes = plan.settings().inputShapes;
    }

    [[nodiscard]] const Graph& graph() const {
        return plan.plan_->schedule.model->graphs[plan.plan_->schedule.entry];
    }

    /// The plan's batch sets dimension 0 of every input, and must not undo a later wish in silence.
    void requireShapesTaken(const arenascope::Execution& reshaped) const {
        const Schedule& schedule = reshaped.plan().schedule;
        const Graph& entry = schedule.model->graphs[schedule.entry];
        const auto& before = plan.settings().inputShapes;
        for (const auto& [index, shape] : context.inputShapes) {
            const bool isNew = !before.contains(index) || before.at(index) != shape;
            require(!isNew || shape == reshaped.inputTensor(index).shape ||
                        shape == entry.tensors[entry.inputs[index]].shape,
                    "input {} cannot have the shape {}, since the plan's settings have a batch of {}", index,
                    shapeText(shape), schedule.options.shapes.batch.value_or(1));
        }
    }

    State& current() {
        if (context.inputShapes != plan.settings().inputShapes) {
            require(stepper.stepsTrained() == 0,
                    "a new input shape would lose the trained weights; call resetState first");
            PlanSettings planSettings = plan.settings();
            planSettings.inputShapes = context.inputShapes;
            // An option would win over the shape that has just been set.
            std::erase_if(planSettings.options, [&](const auto& option) {
                return option.first == "shape" &&
                       std::ranges::any_of(context.inputShapes, [&](const auto& set) {
                           return option.second.starts_with(fmt::format("{}=", set.first));
                       });
            });
            Plan reshaped(plan.model(), std::move(planSettings));
            arenascope::Execution next = executionOf(reshaped.plan_, settings);
            requireShapesTaken(next);
            stepper = std::move(next);
            plan = std::move(reshaped);
            outputs.clear();
            hasLoss = false;
        }
        return *this;
    }

    /// For the whole batch, which a training plan may take in several passes.
    [[nodiscard]] Tensor outputTensor(std::size_t index) const {
        Tensor tensor = graph().tensors[graph().outputs[index]];
        if (plan.plan_->schedule.training && !tensor.shape.empty()) {
            const std::int64_t ofOnePass = graph().tensors[graph().outputs.front()].elements();
            tensor.shape.front() *= static_cast<std::int32_t>(stepper.targetTensor().elements() /
                                                              std::max<std::int64_t>(ofOnePass, 1));
        }
        return tensor;
    }

    void takeBuffers(bool withTarget) {
        for (std::size_t index = 0; index < context.outputs.size(); ++index) {
            if (const Tensor tensor = outputTensor(index); context.outputs[index].data() != nullptr) {
                frontFor(context.outputs[index], tensor.dynamic ? 0 : tensor.size().count(), "output", index);
            }
        }
        if (withTarget) {
            stepper.setTarget(frontFor(context.target, stepper.targetTensor().size().count(), "target", 0));
        }
        for (std::size_t index = 0; index < context.inputs.size(); ++index) {
            stepper.setInput(index, frontFor(context.inputs[index], stepper.inputTensor(index).size().count(),
                                             "input", index));
        }
    }

    void handOverOutputs() {
        for (std::size_t index = 0; index < context.outputs.size(); ++index) {
            outputs.push_back(stepper.output(index));
        }
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            if (const ConstData data = outputs[index].data; context.outputs[index].data() != nullptr) {
                std::ranges::copy(data,
                                  frontFor(context.outputs[index], data.size(), "output", index).begin());
            }
        }
    }

    void run(RunKind kind, bool withTarget) {
        finished = hasLoss = false;
        current().outputs.clear();
        takeBuffers(withTarget);
        recording = runRecorded(stepper, context.options, kind);
        if (!stepper.faults().empty()) {
            throw RunError(stepper.faults().front().message);
        }
        handOverOutputs();
        finished = true;
        hasLoss = withTarget;
    }

    void infer() {
        run(RunKind::Evaluation, plan.plan_->schedule.training && context.target.data() != nullptr);
    }

    Plan plan;
    ExecutionSettings settings;
    arenascope::Execution stepper;
    Context context;
    std::vector<Array> outputs;
    Recording recording;
    Path resumed;  ///< The checkpoint that was loaded last.
    bool finished = false;
    bool hasLoss = false;
    std::future<void> started;  ///< Last, so that it is waited for before anything that it uses is destroyed.
};

Execution::Execution(const Plan& plan, const ExecutionSettings& settings)
    : state_(std::make_unique<State>(plan, settings)) {}
Execution::Execution(Execution&&) noexcept = default;
Execution& Execution::operator=(Execution&&) noexcept = default;
Execution::~Execution() = default;

Execution::State& Execution::idle() const {
    require(!state_->started.valid(), "a run has been started; call waitFinish first");
    return *state_;
}

const Plan& Execution::plan() {
    return idle().current().plan;
}

GraphInfo Execution::primarySubgraph() {
    const Graph& graph = idle().current().graph();
    GraphInfo info{
        .name = graph.name, .inputs = plainIndexes(graph.inputs), .outputs = plainIndexes(graph.outputs)};
    std::ranges::transform(graph.tensors, std::back_inserter(info.tensors), infoOf);
    for (const Operator& op : graph.operators) {
        info.operators.push_back({op.typeName(), plainIndexes(op.inputs), plainIndexes(op.outputs)});
    }
    return info;
}

TensorInfo Execution::inputInfo(std::size_t index) {
    return infoOf(idle().current().stepper.inputTensor(index));
}

TensorInfo Execution::outputInfo(std::size_t index) {
    requireIndex("output", index, outputCount());
    const State& state = idle().current();
    Tensor tensor = state.outputTensor(index);
    if (index < state.outputs.size() && !state.plan.plan_->schedule.training) {
        tensor.shape = state.outputs[index].shape;
    }
    return infoOf(tensor);
}

std::size_t Execution::inputCount() const {
    return idle().context.inputs.size();
}

std::size_t Execution::outputCount() const {
    return idle().context.outputs.size();
}

void Execution::changeInputShape(std::size_t index, std::vector<std::int32_t> shape) {
    requireIndex("input", index, inputCount());
    State& state = idle();
    if (state.context.inputShapes.contains(index) || shape != state.stepper.inputTensor(index).shape) {
        state.context.inputShapes[index] = std::move(shape);
    }
}

void Execution::setInput(std::size_t index, std::span<const std::byte> buffer) {
    requireIndex("input", index, inputCount());
    idle().context.inputs[index] = buffer;
}

void Execution::setOutput(std::size_t index, std::span<std::byte> buffer) {
    requireIndex("output", index, outputCount());
    idle().context.outputs[index] = buffer;
}

std::span<const std::byte> Execution::outputBuffer(std::size_t index) const {
    requireIndex("output", index, outputCount());
    require(index < idle().outputs.size(), "output {} is there only after a run", index);
    return idle().outputs[index].data;
}

void Execution::execute() {
    idle().infer();
}

void Execution::startExecute() {
    idle().started = std::async(std::launch::async, &State::infer, state_.get());
}

void Execution::waitFinish() {
    require(state_->started.valid(), "no run has been started");
    state_->started.get();
}

bool Execution::isFinished() const {
    const std::future<void>& started = state_->started;
    return started.valid() ? started.wait_for(std::chrono::seconds(0)) == std::future_status::ready
                           : state_->finished;
}

void Execution::resetState() {
    idle().stepper.reset();
    idle().hasLoss = false;
}

void Execution::setTarget(std::span<const std::byte> buffer) {
    require(idle().plan.plan_->schedule.training.has_value(),
            "a target needs a training plan, and this one is for inference");
    idle().context.target = buffer;
}

void Execution::train() {
    idle().run(RunKind::Whole, true);
}

void Execution::train(std::int64_t step) {
    require(step >= 0 && step < std::numeric_limits<std::int64_t>::max(), "there is no training step {}",
            step);
    State& state = idle().current();
    state.takeBuffers(true);
    state.stepper.setStepsTrained(step);
    train();
}

std::int64_t Execution::stepsTrained() const {
    return idle().stepper.stepsTrained();
}

float Execution::loss() const {
    const float value = idle().stepper.loss();
    require(idle().hasLoss, "there is a loss only after a training step, or an evaluation with a target");
    return value;
}

float Execution::loss(std::size_t output) const {
    requireIndex("output", output, outputCount());
    require(output == 0, "output {} has no loss; training judges output 0 alone", output);
    return loss();
}

void Execution::saveModel(const std::filesystem::path& file) {
    writeFile(file, trainedModelFor(file, idle().current().stepper));
}

void Execution::saveCheckpoint(const std::filesystem::path& file) {
    requireMomentsKept(idle().resumed, file, idle().current().stepper.plan().schedule);
    // The library is handed one batch at a time, so it counts no epochs.
    writeFile(file, checkpointFile(idle().current().stepper, 0));
}

void Execution::loadCheckpoint(const std::filesystem::path& file) {
    require(idle().plan.plan_->schedule.training.has_value(),
            "a checkpoint needs a training plan, and this one is for inference");
    State& state = idle().current();
    require(namesOptimizer(state.plan.settings()) || !ignoresMomentsOf(file, state.stepper.plan().schedule),
            "{}: it holds Adam's moments; name adam as the plan's optimizer to go on with them, or sgd to "
            "take only the weights",
            file.string());
    resumeFromFile(file, state.stepper);
    state.resumed = std::filesystem::absolute(file);
}

void Execution::forEachTrainable(const std::function<void(std::int32_t, std::span<const float>)>& visit) {
    for (const auto& trainable : idle().current().stepper.trainables()) {
        visit(trainable.tensor.value, trainable.weights);
    }
}

const Context& Execution::context() const {
    return idle().context;
}

void Execution::restoreContext(Context context) {
    require(context.inputs.size() == inputCount() && context.outputs.size() == outputCount(),
            "the context has {} inputs and {} outputs, but the model has {} and {}", context.inputs.size(),
            context.outputs.size(), inputCount(), outputCount());
    idle().context = std::move(context);
}

RecordingOptions& Execution::options() {
    return idle().context.options;
}

const std::vector<StepTime>& Execution::stepTimes() const {
    return idle().recording.stepTimes;
}

const std::vector<TensorRange>& Execution::tensorRanges() const {
    return idle().recording.tensorRanges;
}

}  // namespace arenascope::api
