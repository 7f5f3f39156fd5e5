#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OnertInferenceTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const ModelPtr& model, PlanOptions options = {}) {
        options.runtime.name = Runtime::Onert;
        return planModel(model, options);
    }

private slots:
    void leavesInputsAndOutputsToTheCallerAndRoundsNothing() {
        const PlanPtr plan = planOf(denseChain({3, 7, 5, 6, 2}));
        QCOMPARE(eventsText(*plan, "activations"), "+t3 +t6 -t3 +t9 -t6 -t9");
        QCOMPARE(plan->totalBytes, 48_B);
        QCOMPARE(outsideSize(*plan, "inputs-and-outputs"), 20_B);
        QCOMPARE(errorsText(*plan), "");
    }

    void reusesNothingUnderTheDataflowExecutor() {
        QCOMPARE(
            planOf(denseChain({3, 7, 5, 6, 2}), {.runtime = {.executor = Executor::Dataflow}})->totalBytes,
            72_B);
    }

    void sharesAReshapeExceptAtTheModelsEnds() {
        ModelBuilder model;
        const auto reshaped = [&](TensorIndex input) {
            return model.apply(OpCode::RESHAPE, {input}, {.dims = {1, 8}});
        };
        const TensorIndex copied = reshaped(model.input({2, 4}));
        const TensorIndex shared = reshaped(reshaped(copied));
        model.output(reshaped(model.apply(OpCode::RELU, {shared})));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(eventsText(*plan, "activations"), "+t1 +t4 -t1 -t4");
        QCOMPARE(plan->schedule.rootOf(keyedBuffer(*plan, "t3")), keyedBuffer(*plan, "t1"));
    }

    void pointsAReshapedConstantAtTheModel() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 2});
        const TensorIndex view =
            model.apply(OpCode::RESHAPE, {model.floats({2}, {10, 20})}, {.dims = {1, 2}});
        model.output(model.apply(OpCode::ADD, {input, view}));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(plan->totalBytes, 0_B);
        Execution execution(plan, {.check = true});
        execution.setInput(0, std::as_bytes(std::span<const float>({1, 2})));
        execution.run();
        QVERIFY(execution.faults().empty());
        QCOMPARE(storedValues(ElementType::Float32, execution.output(0).data), (std::vector<double>{11, 22}));
    }

    void givesEachBackendAndSubgraphAnArena() {
        const PlanPtr plan = planOf(doublingLoop());
        QCOMPARE(eventsText(*plan, "activations"), "+t2 -t2");
        QCOMPARE(arenaSize(*plan, "builtin"), 36_B);
        QCOMPARE(arenaSize(*plan, "activations@2"), 32_B);
        QCOMPARE(outsideSize(*plan, "run-time-blocks"), 37_B);
    }

    void allocatesTheArenaOfASubgraphThatNothingCalls() {
        ModelBuilder model;
        model.output(addDense(model, model.input({1, 4}), 4));
        model.addGraph();
        const TensorIndex hidden = addDense(model, model.input({1, 4}), 10);
        model.output(addDense(model, model.apply(OpCode::RESHAPE, {hidden}, {.dims = {2, 5}}), 4));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(arenaSize(*plan, "activations@1"), 40_B);
        QCOMPARE(errorsText(*plan), "");
    }

    void releasesTooEarlyWhatAnIfStillReads() {
        ModelBuilder model;
        const GraphIndex branch = model.addGraph();
        const TensorIndex first = model.input({1, 8});
        model.output(model.apply(OpCode::ADD, {first, model.input({1, 8})}));
        model.select(mainGraph);
        const TensorIndex condition = model.input({}, ElementType::Bool);
        const TensorIndex early = model.apply(OpCode::RELU, {model.input({1, 8})});
        const TensorIndex late = model.apply(OpCode::TANH, {model.apply(OpCode::NEG, {early})});
        const TensorIndex result = model.tensor({1, 8});
        model.add({OpCode::IF,
                   {condition, early, late},
                   {result},
                   {.present = true, .firstChild = branch, .secondChild = branch}});
        model.output(result);
        VERIFY_CONTAINS(findingsText(*planOf(model.build()), FindingKind::Collision), "t2");
    }

    void takesAComputedShapeForUnknown() {
        ModelBuilder model;
        const TensorIndex value = model.apply(OpCode::RELU, {model.input({1, 8})});
        const TensorIndex shape = model.tensor({2}, ElementType::Int32);
        const TensorIndex reshaped = model.tensor({1, 8});
        model.add({OpCode::SHAPE, {value}, {shape}});
        model.add({OpCode::RESHAPE, {value, shape}, {reshaped}});
        model.output(addDense(model, addDense(model, reshaped, 4), 2));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(eventsText(*plan, "activations"), "+t1 +t2 -t1 -t2");
        QCOMPARE(outsideSize(*plan, "run-time-blocks"), 48_B);
    }

    void reportsAVariableThatGetsNoMemory() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 8});
        const TensorIndex state = model.tensor({1, 8});
        model[state].variable = true;
        model.output(model.apply(OpCode::ADD, {input, state}));
        const PlanPtr plan = planOf(model.build());
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::UnplannedVariable), "t1");
        QCOMPARE(outsideSize(*plan, "state"), 32_B);
    }

    void refusesAnOperatorThatItsLoaderLacks() {
        ModelBuilder model;
        model.output(model.apply(OpCode::HARD_SWISH, {model.input({1, 4})}));
        VERIFY_CONTAINS(findingsText(*planOf(model.build()), FindingKind::Refused),
                        "operator 0 (HARD_SWISH)");
    }

    void itsFirstFitForgetsTheBottomBufferOnAnEmptyClaim() {
        ModelBuilder model;
        const TensorIndex full = model.apply(OpCode::RELU, {model.input({1, 4})});
        const TensorIndex empty = model.apply(OpCode::MUL, {full, model.input({0, 4})});
        const TensorIndex later = model.apply(OpCode::TANH, {full});
        model.output(model.apply(OpCode::CONCATENATION, {later, full, empty}));
        const PlanPtr plan = planOf(model.build(), {.runtime = {.planner = Planner::FirstFit}});
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::EmptyClaim), "t3");
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::Collision), "t1");

        const PlanPtr sound = planOf(model.build());
        QCOMPARE(findingsText(*sound, FindingKind::EmptyClaim) + errorsText(*sound), "");
        QCOMPARE(sound->totalBytes, 32_B);
        QCOMPARE(errorsText(*planModel(model.build(),
                                       {.runtime = {.name = Runtime::Ideal, .planner = Planner::FirstFit}})),
                 "");
    }
};

const Suite<OnertInferenceTest> onertInferenceTest;

}  // namespace arenascope::testing

#include "onert_inference_test.moc"
