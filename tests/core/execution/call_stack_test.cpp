#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CallStackTest : public QObject {
    Q_OBJECT

    using Body = std::function<TensorIndex(ModelBuilder&, TensorIndex)>;
    using Values = std::vector<double>;

    static GraphIndex addSubgraph(ModelBuilder& builder, const Body& body) {
        const GraphIndex graph = builder.addGraph();
        builder.output(body(builder, builder.input({1})));
        builder.select(mainGraph);
        return graph;
    }

    static Body with(OpCode code, float constant) {
        return [=](ModelBuilder& builder, TensorIndex x) {
            const TensorIndex result =
                builder.tensor({1}, code == OpCode::LESS ? ElementType::Bool : ElementType::Float32);
            builder.add({code, {x, builder.floats({1}, {constant})}, {result}});
            return result;
        };
    }

    static ModelPtr finish(ModelBuilder& builder, OpCode code, std::vector<TensorIndex> inputs,
                           GraphIndex first, GraphIndex second) {
        const TensorIndex result = builder.tensor({1});
        builder.add({code, std::move(inputs), {result}, {.firstChild = first, .secondChild = second}});
        builder.output(result);
        return builder.build();
    }

    /// Doubles its input until that is 100 or more.
    static ModelPtr doublingLoop() {
        ModelBuilder builder;
        const GraphIndex condition = addSubgraph(builder, with(OpCode::LESS, 100));
        const GraphIndex body = addSubgraph(builder, with(OpCode::MUL, 2));
        return finish(builder, OpCode::WHILE, {builder.input({1})}, condition, body);
    }

    /// Adds each run's input to a resource variable that starts at 10.
    static ModelPtr runningSum() {
        ModelBuilder builder;
        const auto handle = [&] {
            const TensorIndex result = builder.tensor({}, ElementType::Resource);
            builder.add({OpCode::VAR_HANDLE, {}, {result}, {.sharedName = "sum"}});
            return result;
        };
        const GraphIndex start = builder.addGraph();
        builder.add({OpCode::ASSIGN_VARIABLE, {handle(), builder.floats({1}, {10})}});
        builder.select(mainGraph);
        builder.add({.code = OpCode::CALL_ONCE, .options = {.firstChild = start}});
        const TensorIndex variable = handle();
        const TensorIndex old = builder.tensor({1});
        builder.add({OpCode::READ_VARIABLE, {variable}, {old}});
        const TensorIndex sum = builder.apply(OpCode::ADD, {old, builder.input({1})});
        builder.add({OpCode::ASSIGN_VARIABLE, {variable, sum}});
        builder.output(sum);
        return builder.build();
    }

    static Values resultFor(Execution& execution, float input) {
        execution.setInput(0, std::as_bytes(std::span(&input, 1)));
        execution.run();
        return execution.faults().empty() ? outputValues(execution) : Values();
    }

private slots:
    void loopsUnderEveryRuntime() {
        for (const Runtime runtime : {Runtime::Onert, Runtime::OnertMicro, Runtime::Tflm, Runtime::Ideal}) {
            Execution execution(planModel(doublingLoop(), {.runtime = {.name = runtime}}),
                                {.check = true, .maxRounds = 50});
            QCOMPARE(resultFor(execution, 3), Values{192});
            QCOMPARE(resultFor(execution, 500), Values{500});
            VERIFY_CONTAINS(errorOf<RunError>([&] { resultFor(execution, 0); }),
                            "operator 0 (WHILE) is still looping after 50 rounds");
        }
    }

    void takesOneBranch() {
        ModelBuilder builder;
        const GraphIndex negative = addSubgraph(builder, with(OpCode::MUL, -1));
        const GraphIndex other = addSubgraph(builder, [](ModelBuilder&, TensorIndex same) { return same; });
        const TensorIndex x = builder.input({1});
        const ModelPtr model =
            finish(builder, OpCode::IF, {with(OpCode::LESS, 0)(builder, x), x}, negative, other);
        for (const Runtime runtime : {Runtime::Onert, Runtime::Tflm, Runtime::Ideal}) {
            Execution execution(planModel(model, {.runtime = {.name = runtime}}), {.check = true});
            QCOMPARE(resultFor(execution, -4), Values{4});
            QCOMPARE(resultFor(execution, 5), Values{5});
        }
    }

    void stepsIntoAndOverACall() {
        Execution execution(planModel(doublingLoop(), {.runtime = {.name = Runtime::Ideal}}));
        const float input = 30;
        execution.setInput(0, std::as_bytes(std::span(&input, 1)));
        execution.step();
        QCOMPARE(execution.callStack(), std::vector{StepIndex(0)});
        execution.stepBack();
        execution.stepOver();
        QCOMPARE(outputValues(execution), Values{120});
        QCOMPARE(execution.trace().calls.back(), 2);
    }

    void variablesLastFromRunToRunUntilReset() {
        for (const Runtime runtime : {Runtime::Tflm, Runtime::Ideal}) {
            Execution execution(planModel(runningSum(), {.runtime = {.name = runtime}}), {.check = true});
            QCOMPARE(resultFor(execution, 1), Values{11});
            QCOMPARE(resultFor(execution, 2), Values{13});
            execution.reset();
            QCOMPARE(resultFor(execution, 5), Values{15});
        }
    }

    void aDynamicTensorGetsItsBlockAsTheRunGoes() {
        ModelBuilder builder;
        const TensorIndex filled = builder.tensor({1});
        builder.add(
            {OpCode::FILL, {builder.input({1}, ElementType::Int32), builder.floats({}, {7})}, {filled}});
        builder[filled].signature = {-1};
        builder.output(filled);
        const PlanPtr plan = planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}});
        QVERIFY(plan->hasUnknownSizes);
        Execution execution(plan);
        for (const std::int32_t length : {3, 5, 2}) {
            execution.setInput(0, std::as_bytes(std::span(&length, 1)));
            execution.run();
            QCOMPARE(outputValues(execution), Values(length, 7));
            QCOMPARE(execution.trace().dynamicSizes.at(bufferWithKey(*plan, "t0")), Bytes(4 * length));
        }
    }
};

const Suite<CallStackTest> callStackTest;

}  // namespace arenascope::testing

#include "call_stack_test.moc"
