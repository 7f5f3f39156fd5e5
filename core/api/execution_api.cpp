#include <algorithm>
#include <future>

#include "core/api/recording.h"
#include "core/base/error.h"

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

}  // namespace

struct Execution::State {
    State(const Plan& first, const ExecutionSettings& settings)
        : plan(first),
          options{settings.check,
                  settings.maxRounds,
                  {settings.learningRate, settings.beta1, settings.beta2, settings.epsilon}},
          stepper(plan.plan_, options) {
        context.inputs.resize(graph().inputs.size());
        context.outputs.resize(graph().outputs.size());
        context.inputShapes = plan.settings().inputShapes;
    }

    [[nodiscard]] const Graph& graph() const {
        return plan.plan_->schedule.model->graphs[plan.plan_->schedule.entry];
    }

    State& current() {
        if (context.inputShapes != plan.settings().inputShapes) {
            require(stepper.stepsTrained() == 0,
                    "a new input shape would lose the trained weights; call resetState first");
            PlanSettings settings = plan.settings();
            settings.inputShapes = context.inputShapes;
            Plan reshaped(plan.model(), std::move(settings));
            stepper = arenascope::Execution(reshaped.plan_, options);
            plan = std::move(reshaped);
            outputs.clear();
        }
        return *this;
    }

    void run() {
        for (std::size_t index = 0; index < context.inputs.size(); ++index) {
            stepper.setInput(index, frontFor(context.inputs[index], stepper.inputTensor(index).size().count(),
                                             "input", index));
        }
        recording = runRecorded(stepper, context.options);
        if (!stepper.faults().empty()) {
            throw RunError(stepper.faults().front().message);
        }
    }

    void infer() {
        finished = false;
        current().outputs.clear();
        require(!plan.settings().training, "this is a training plan; call train");
        for (std::size_t index = 0; index < context.outputs.size(); ++index) {
            if (const Tensor& tensor = graph().tensors[graph().outputs[index]];
                context.outputs[index].data() != nullptr) {
                frontFor(context.outputs[index], tensor.dynamic ? 0 : tensor.size().count(), "output", index);
            }
        }
        run();
        for (std::size_t index = 0; index < context.outputs.size(); ++index) {
            outputs.push_back(stepper.output(index));
        }
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            if (const ConstData data = outputs[index].data; context.outputs[index].data() != nullptr) {
                std::ranges::copy(data,
                                  frontFor(context.outputs[index], data.size(), "output", index).begin());
            }
        }
        finished = true;
    }

    Plan plan;
    ExecutionOptions options;
    arenascope::Execution stepper;
    Context context;
    std::vector<Array> outputs;
    Recording recording;
    bool finished = false;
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
    Tensor tensor = state.graph().tensors[state.graph().outputs[index]];
    if (index < state.outputs.size()) {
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
}

void Execution::setTarget(std::span<const std::byte> buffer) {
    require(idle().plan.settings().training, "a target needs a training plan, and this one is for inference");
    idle().context.target = buffer;
}

void Execution::train() {
    State& state = idle().current();
    state.finished = false;
    state.stepper.setTarget(
        frontFor(state.context.target, state.stepper.targetTensor().size().count(), "target", 0));
    state.run();
    state.finished = true;
}

float Execution::loss() const {
    const float value = idle().stepper.loss();
    require(idle().stepper.finished(), "there is a loss only after a training step");
    return value;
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
