#include "tests/support/dense_models.h"

#include <QStringList>
#include <cmath>

#include "core/execution/execution.h"

namespace arenascope::testing {
namespace {

std::vector<float> wavyValues(std::int32_t count, std::int32_t phase) {
    std::vector<float> values(static_cast<std::size_t>(count));
    std::ranges::generate(values, [&] { return std::sin(1.7F * static_cast<float>(++phase)) / 2; });
    return values;
}

template <typename Wanted>
QString messagesOf(const Plan& plan, const Wanted& wanted) {
    QStringList lines;
    for (const Finding& finding : plan.findings) {
        if (wanted(finding)) {
            lines.append(QString::fromStdString(finding.message));
        }
    }
    return lines.join('\n');
}

ArenaIndex arenaNamed(const Plan& plan, std::string_view name) {
    const auto found = std::ranges::find(plan.schedule.arenas, name, &Arena::name);
    require(found != plan.schedule.arenas.end(), "the plan has no arena {}", name);
    return ArenaIndex(found - plan.schedule.arenas.begin());
}

}  // namespace

TensorIndex addDense(ModelBuilder& builder, TensorIndex input, std::int32_t units, Activation activation) {
    const std::int32_t width = builder[input].shape.back();
    const std::int32_t phase = builder.graph().tensors.nextIndex().value;
    const TensorIndex weights = builder.floats({units, width}, wavyValues(units * width, phase));
    const TensorIndex bias = builder.floats({units}, wavyValues(units, -phase));
    return builder.apply(OpCode::FULLY_CONNECTED, {input, weights, bias}, {.activation = activation});
}

ModelPtr denseChain(const std::vector<std::int32_t>& widths) {
    ModelBuilder builder;
    TensorIndex value = builder.input({1, widths.front()});
    for (const std::int32_t units : std::span(widths).subspan(1)) {
        value = addDense(builder, value, units);
    }
    builder.output(value);
    return builder.build();
}

ModelPtr denseResidual() {
    ModelBuilder builder;
    const TensorIndex trunk = addDense(builder, builder.input({1, 4}), 8, Activation::Relu);
    const TensorIndex branch = addDense(builder, trunk, 8);
    builder.output(addDense(builder, builder.apply(OpCode::ADD, {branch, trunk}), 2));
    return builder.build();
}

ModelPtr doublingLoop() {
    ModelBuilder builder;
    const GraphIndex condition = builder.addGraph();
    const TensorIndex rounds = builder.input({}, ElementType::Int32);
    builder.input({1, 8});
    const TensorIndex goesOn = builder.apply(OpCode::LESS, {rounds, builder.integers({}, {3})});
    builder[goesOn].type = ElementType::Bool;
    builder.output(goesOn);

    const GraphIndex body = builder.addGraph();
    const TensorIndex counter = builder.input({}, ElementType::Int32);
    const TensorIndex value = builder.input({1, 8});
    builder.output(builder.apply(OpCode::ADD, {counter, builder.integers({}, {1})}));
    builder.output(builder.apply(OpCode::RELU, {builder.apply(OpCode::ADD, {value, value})}));

    builder.select(mainGraph);
    const TensorIndex input = builder.input({1, 8});
    const TensorIndex zero = builder.integers({}, {0});
    const TensorIndex start = builder.apply(OpCode::RELU, {input});
    const TensorIndex finalCount = builder.tensor({}, ElementType::Int32);
    const TensorIndex doubled = builder.tensor({1, 8});
    builder.add({OpCode::WHILE,
                 {zero, start},
                 {finalCount, doubled},
                 {.present = true, .firstChild = condition, .secondChild = body}});
    builder.output(builder.apply(OpCode::NEG, {doubled}));
    return builder.build();
}

ModelPtr modelWithVariables(int count) {
    ModelBuilder builder;
    const TensorIndex value = builder.input({1, 600});
    TensorIndex handle;
    for (int variable = 0; variable < count; ++variable) {
        handle = builder.tensor({}, ElementType::Resource);
        builder.add(
            {OpCode::VAR_HANDLE, {}, {handle}, {.present = true, .sharedName = std::to_string(variable)}});
        builder.add({OpCode::ASSIGN_VARIABLE, {handle, value}, {}});
    }
    const TensorIndex read = builder.tensor({1, 600});
    builder.add({OpCode::READ_VARIABLE, {handle}, {read}});
    builder.output(read);
    return builder.build(ModelFormat::Tflite);
}

ModelPtr pooledConvolution() {
    ModelBuilder builder;
    const TensorIndex input = builder.input({1, 4, 4, 1});
    const TensorIndex weights = builder.floats({4, 1, 1, 1}, wavyValues(4, 0));
    const TensorIndex features =
        builder.apply(OpCode::CONV_2D, {input, weights, builder.floats({4}, wavyValues(4, 9))});
    const TensorIndex pooled =
        builder.apply(OpCode::MAX_POOL_2D, {features},
                      {.strideHeight = 2, .strideWidth = 2, .filterHeight = 2, .filterWidth = 2});
    builder.output(
        addDense(builder, builder.apply(OpCode::RESHAPE, {pooled, builder.integers({2}, {-1, 16})}), 2));
    return builder.build();
}

std::vector<double> trainedWeights(const PlanPtr& plan) {
    Execution execution(plan, {.check = true, .hyperparameters = {.learningRate = 0.05F}});
    for (int step = 0; step < 3; ++step) {
        execution.train();
        if (!execution.faults().empty()) {
            throw RunError(execution.faults().front().message);
        }
    }
    std::vector<double> weights;
    for (const Execution::Trainable& trainable : execution.trainables()) {
        weights.insert(weights.end(), trainable.weights.begin(), trainable.weights.end());
    }
    require(!weights.empty(), "the plan trains nothing");
    return weights;
}

BufferId keyedBuffer(const Plan& plan, std::string_view key, std::string_view arena) {
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (buffer.key == key && (arena.empty() || buffer.arena == arenaNamed(plan, arena))) {
            return id;
        }
    }
    fail("the plan has no buffer {}", key);
}

Bytes arenaSize(const Plan& plan, std::string_view arena) {
    return plan.arenas[arenaNamed(plan, arena)].bytes;
}

Bytes outsideSize(const Plan& plan, std::string_view part) {
    const auto found = std::ranges::find(plan.outside, part, &OutsidePart::name);
    return found == plan.outside.end() ? 0_B : found->bytes;
}

QString eventsText(const Plan& plan, std::string_view arena) {
    QStringList words;
    for (const auto& [kind, buffer] : plan.schedule.arenas[arenaNamed(plan, arena)].events) {
        words.append(QString::fromStdString((kind == Event<BufferId>::Claim ? "+" : "-") +
                                            plan.schedule.buffers[buffer].key));
    }
    return words.join(' ');
}

QString findingsText(const Plan& plan, FindingKind kind) {
    return messagesOf(plan, [&](const Finding& finding) { return finding.kind == kind; });
}

QString errorsText(const Plan& plan) {
    return messagesOf(plan, [](const Finding& finding) { return finding.level == Level::Error; });
}

}  // namespace arenascope::testing
